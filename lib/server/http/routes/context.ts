import { readContext } from '../../../contract/context.ts'
import { getContext } from '../../services/context/get.ts'
import { type Route, route } from '../route.ts'

export const contextRoutes: Route[] = [route(readContext, ({ ctx, actor, query }) => getContext(ctx, actor, query))]
