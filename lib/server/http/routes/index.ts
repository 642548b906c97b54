import { getOpenApi, type OpenApiDocument } from '../../../contract/openapi.ts'
import { describeApi } from '../openapi.ts'
import { type Route, route } from '../route.ts'
import { accountRoutes } from './accounts.ts'
import { agentRoutes } from './agents.ts'
import { channelRoutes } from './channels.ts'
import { gateRoutes } from './gate.ts'
import { grantRoutes } from './grants.ts'
import { insightsRoutes } from './insights.ts'
import { liveRoutes } from './live.ts'
import { memoryRoutes } from './memory.ts'
import { passkeyRoutes } from './passkeys.ts'
import { peopleRoutes } from './people.ts'
import { phoneRoutes } from './phones.ts'
import { proofRoutes } from './proof.ts'
import { requestRoutes } from './requests.ts'
import { sessionRoutes } from './sessions.ts'
import { teamRoutes } from './team.ts'

let document: OpenApiDocument | undefined

/** Every REST route. */
export const ROUTES: Route[] = [
  route(getOpenApi, async () => (document ??= describeApi(ROUTES.map(({ operation }) => operation)))),
  ...requestRoutes,
  ...gateRoutes,
  ...sessionRoutes,
  ...grantRoutes,
  ...agentRoutes,
  ...teamRoutes,
  ...accountRoutes,
  ...phoneRoutes,
  ...passkeyRoutes,
  ...insightsRoutes,
  ...liveRoutes,
  ...peopleRoutes,
  ...memoryRoutes,
  ...proofRoutes,
  ...channelRoutes,
]
