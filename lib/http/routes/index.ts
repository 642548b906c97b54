import type { Route } from '../route.ts'
import { accountRoutes } from './accounts.ts'
import { liveRoutes } from './live.ts'
import { memoryRoutes } from './memory.ts'
import { peopleRoutes } from './people.ts'
import { proofRoutes } from './proof.ts'

/** Every REST route. */
export const ROUTES: Route[] = [
  // One line for each resource.
  ...accountRoutes,
  ...liveRoutes,
  ...peopleRoutes,
  ...memoryRoutes,
  ...proofRoutes,
]
