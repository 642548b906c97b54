import * as operations from '../../../contract/sessions.ts'
import { endSession } from '../../services/sessions/end.ts'
import { listSessions } from '../../services/sessions/list.ts'
import { type Route, route } from '../route.ts'

export const sessionRoutes: Route[] = [
  route(operations.listSessions, ({ ctx, actor, query }) => listSessions(ctx, actor, query)),
  route(operations.endSession, ({ ctx, actor, body }) => endSession(ctx, actor, body)),
]
