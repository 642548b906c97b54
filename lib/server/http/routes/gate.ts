import { readContext } from '../../../contract/context.ts'
import * as operations from '../../../contract/gate.ts'
import { getContext } from '../../services/context/get.ts'
import { explainCall, explainWrittenCall } from '../../services/gate/explain.ts'
import { reportOutcome } from '../../services/gate/outcomes.ts'
import { passGate } from '../../services/gate/pass.ts'
import { type Route, route } from '../route.ts'

export const gateRoutes: Route[] = [
  route(operations.passGate, ({ ctx, actor, body, query, request }) =>
    passGate(ctx, actor, body, query.wait, request.signal),
  ),
  route(operations.explainCall, ({ ctx, actor, body }) => explainCall(ctx, actor.id, body)),
  route(operations.explainAgentCall, ({ ctx, params, body }) => explainWrittenCall(ctx, params.id, body)),
  route(operations.reportOutcome, ({ ctx, actor, body }) => reportOutcome(ctx, actor, body)),

  route(readContext, ({ ctx, actor, query }) => getContext(ctx, actor, query)),
]
