import { z } from 'zod'
import { timestampSchema } from '../../../contract/common.ts'
import { parseInput } from '../../../contract/errors.ts'
import * as interactions from '../../../contract/interactions.ts'
import * as operations from '../../../contract/request-operations.ts'
import { interactionResult } from '../../../core/skills/result.ts'
import { createRequest } from '../../services/asking/create.ts'
import { startInteraction } from '../../services/asking/interaction.ts'
import { sendTestRequest } from '../../services/asking/sample.ts'
import { answerRequest } from '../../services/deciding/answer.ts'
import { previewApproval } from '../../services/deciding/approval-plan.ts'
import { approveRequest } from '../../services/deciding/approve.ts'
import { decideRequests } from '../../services/deciding/bulk.ts'
import type { Sender } from '../../services/deciding/decide.ts'
import { cancelRequest, denyRequest } from '../../services/deciding/refuse.ts'
import { assignRequest, extendRequest, snoozeRequest } from '../../services/deciding/triage.ts'
import { countRequests, listRequests } from '../../services/requests/list.ts'
import { waitForRequest } from '../../services/requests/wait.ts'
import { waitWhileAllowed } from '../lasting-access.ts'
import { idempotencyKey, type Route, route } from '../route.ts'

function senderOf({ headers, signal }: Request): Sender {
  const name = operations.DEADLINE_HEADER
  const { [name]: deadline } = parseInput(z.object({ [name]: timestampSchema.nullable() }), {
    [name]: headers.get(name),
  })
  return { deadline: deadline ? new Date(deadline) : undefined, gone: signal }
}

export const requestRoutes: Route[] = [
  route(operations.createRequest, ({ ctx, actor, body, query, request }) =>
    createRequest(ctx, actor, body, { idempotencyKey: idempotencyKey(request), join: query.join === 'true' }),
  ),
  route(operations.listRequests, ({ ctx, actor, query }) => listRequests(ctx, actor, query)),
  route(operations.countRequests, ({ ctx, actor }) => countRequests(ctx, actor)),
  route(operations.getRequest, ({ ctx, actor, params, query, request }) =>
    waitWhileAllowed({ ctx, actor, request }, (abort) => waitForRequest(ctx, actor, params.id, query.wait, abort)),
  ),
  route(operations.getDeadline, async ({ ctx }) => ({
    deadline: new Date(ctx.now().getTime() + operations.DECISION_MS).toISOString(),
  })),
  route(operations.answerRequest, ({ ctx, actor, params, body, request }) =>
    answerRequest(ctx, actor, params.id, body, senderOf(request)),
  ),
  route(operations.approveRequest, ({ ctx, actor, params, body, request }) =>
    approveRequest(ctx, actor, params.id, body, senderOf(request)),
  ),
  route(operations.previewApproval, ({ ctx, actor, params, body }) => previewApproval(ctx, actor, params.id, body)),
  route(operations.denyRequest, ({ ctx, actor, params, body, request }) =>
    denyRequest(ctx, actor, params.id, body.comment, senderOf(request)),
  ),
  route(operations.cancelRequest, ({ ctx, actor, params }) => cancelRequest(ctx, actor, params.id)),
  route(operations.snoozeRequest, ({ ctx, actor, params, body }) => snoozeRequest(ctx, actor, params.id, body.until)),
  route(operations.extendRequest, ({ ctx, actor, params }) => extendRequest(ctx, actor, params.id)),
  route(operations.assignRequest, ({ ctx, actor, params, body }) => assignRequest(ctx, actor, params.id, body)),
  route(operations.decideRequests, ({ ctx, actor, body, request }) =>
    decideRequests(ctx, actor, body, senderOf(request)),
  ),
  route(operations.sendTestRequest, ({ ctx, actor }) => sendTestRequest(ctx, actor)),

  route(interactions.startInteraction, ({ ctx, actor, body, query, request }) =>
    startInteraction(ctx, actor, body, { idempotencyKey: idempotencyKey(request), join: query.join === 'true' }),
  ),
  route(interactions.getInteraction, async ({ ctx, actor, params, query, request }) =>
    waitWhileAllowed({ ctx, actor, request }, async (abort) =>
      interactionResult(await waitForRequest(ctx, actor, params.id, query.wait, abort), ctx.now()),
    ),
  ),
]
