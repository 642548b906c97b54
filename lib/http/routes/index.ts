import type { Route } from '../route.ts'
import { liveRoutes } from './live.ts'

/** Every REST route. */
export const ROUTES: Route[] = [
  // One line for each resource.
  ...liveRoutes,
]
