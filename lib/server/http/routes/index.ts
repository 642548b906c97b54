import type { Route } from '../route.ts'
import { accountRoutes } from './accounts.ts'
import { agentRoutes } from './agents.ts'
import { channelRoutes } from './channels.ts'
import { contextRoutes } from './context.ts'
import { gateRoutes } from './gate.ts'
import { grantRoutes } from './grants.ts'
import { insightsRoutes } from './insights.ts'
import { interactionRoutes } from './interactions.ts'
import { liveRoutes } from './live.ts'
import { memoryRoutes } from './memory.ts'
import { openApiRoute } from './openapi.ts'
import { peopleRoutes } from './people.ts'
import { proofRoutes } from './proof.ts'
import { requestRoutes } from './requests.ts'
import { restoreRoutes } from './restore.ts'
import { sessionRoutes } from './sessions.ts'
import { teamRoutes } from './team.ts'

/** Every REST route. */
export const ROUTES: Route[] = [
  // One line for each resource.
  openApiRoute(() => ROUTES),
  ...requestRoutes,
  ...interactionRoutes,
  ...gateRoutes,
  ...contextRoutes,
  ...sessionRoutes,
  ...grantRoutes,
  ...agentRoutes,
  ...teamRoutes,
  ...restoreRoutes,
  ...accountRoutes,
  ...insightsRoutes,
  ...liveRoutes,
  ...peopleRoutes,
  ...memoryRoutes,
  ...proofRoutes,
  ...channelRoutes,
]
