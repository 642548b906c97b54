import { getOpenApi, type OpenApiDocument } from '../../../contract/openapi.ts'
import { describeApi } from '../openapi.ts'
import { type Route, route } from '../route.ts'

/** `routes` is a function because this route is itself one of them. */
export function openApiRoute(routes: () => Route[]): Route {
  let document: OpenApiDocument | undefined
  return route(getOpenApi, async () => {
    document ??= describeApi(routes().map(({ operation }) => operation))
    return document
  })
}
