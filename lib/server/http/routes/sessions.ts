import * as operations from '../../../contract/session-operations.ts'
import { endSession } from '../../services/sessions/end.ts'
import { getSession, listSessions } from '../../services/sessions/list.ts'
import { listMessages, sendMessage } from '../../services/sessions/messages.ts'
import { setPaused } from '../../services/sessions/pause.ts'
import { proposePlan } from '../../services/sessions/plan.ts'
import { acknowledgeMessage, receiveMessages } from '../../services/sessions/receive.ts'
import { reportSession } from '../../services/sessions/report.ts'
import { getTimeline } from '../../services/sessions/timeline.ts'
import { markTurnsSeen } from '../../services/sessions/turns.ts'
import { waitWhileAllowed } from '../lasting-access.ts'
import { idempotencyKey, type Route, route } from '../route.ts'

export const sessionRoutes: Route[] = [
  route(operations.listSessions, ({ ctx, actor, query }) => listSessions(ctx, actor, query)),
  route(operations.reportSession, ({ ctx, actor, body }) => reportSession(ctx, actor, body)),
  route(operations.proposePlan, ({ ctx, actor, body }) => proposePlan(ctx, actor, body)),
  route(operations.endSession, ({ ctx, actor, body }) => endSession(ctx, actor, body)),
  route(operations.markTurnsSeen, ({ ctx, actor, body }) => markTurnsSeen(ctx, actor, body.request_ids)),
  route(operations.getSession, ({ ctx, actor, params }) => getSession(ctx, actor, params.id)),
  route(operations.getTimeline, ({ ctx, actor, params, query }) => getTimeline(ctx, actor, params.id, query)),
  route(operations.pauseSession, ({ ctx, actor, params }) => setPaused(ctx, actor, params.id, true)),
  route(operations.resumeSession, ({ ctx, actor, params }) => setPaused(ctx, actor, params.id, false)),

  route(operations.sendMessage, ({ ctx, actor, params, body, request }) =>
    sendMessage(ctx, actor, params.id, body.text, idempotencyKey(request)),
  ),
  route(operations.listMessages, ({ ctx, actor, params, query }) => listMessages(ctx, actor, params.id, query)),
  route(operations.receiveMessages, ({ ctx, actor, query, request }) =>
    waitWhileAllowed({ ctx, actor, request }, (abort) => receiveMessages(ctx, actor, query.session, query.wait, abort)),
  ),
  route(operations.acknowledgeMessage, ({ ctx, actor, params, query }) =>
    acknowledgeMessage(ctx, actor, params.id, query.receiver),
  ),
]
