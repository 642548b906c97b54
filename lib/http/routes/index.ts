import type { Route } from '../route.ts'
import { liveRoutes } from './live.ts'
import { memoryRoutes } from './memory.ts'

/** Every REST route. */
export const ROUTES: Route[] = [
  // One line for each resource.
  ...liveRoutes,
  ...memoryRoutes,
]
