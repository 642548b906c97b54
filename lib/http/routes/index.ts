import type { Route } from '../route.ts'
import { accountRoutes } from './accounts.ts'
import { insightsRoutes } from './insights.ts'
import { liveRoutes } from './live.ts'
import { memoryRoutes } from './memory.ts'
import { openApiRoute } from './openapi.ts'
import { peopleRoutes } from './people.ts'
import { proofRoutes } from './proof.ts'

/** Every REST route. */
export const ROUTES: Route[] = [
  // One line for each resource.
  openApiRoute(() => ROUTES),
  ...accountRoutes,
  ...insightsRoutes,
  ...liveRoutes,
  ...peopleRoutes,
  ...memoryRoutes,
  ...proofRoutes,
]
