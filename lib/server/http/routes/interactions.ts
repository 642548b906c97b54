import * as operations from '../../../contract/interactions.ts'
import { interactionResult } from '../../../core/skills/result.ts'
import { startInteraction } from '../../services/asking/interaction.ts'
import { waitForRequest } from '../../services/requests/wait.ts'
import { waitWhileAllowed } from '../lasting-access.ts'
import { type Route, route } from '../route.ts'
import { idempotencyKey } from './requests.ts'

export const interactionRoutes: Route[] = [
  route(operations.startInteraction, ({ ctx, actor, body, query, request }) =>
    startInteraction(ctx, actor, body, { idempotencyKey: idempotencyKey(request), join: query.join === 'true' }),
  ),
  route(operations.getInteraction, async ({ ctx, actor, params, query, request }) =>
    waitWhileAllowed({ ctx, actor, request }, async (abort) =>
      interactionResult(await waitForRequest(ctx, actor, params.id, query.wait, abort), ctx.now()),
    ),
  ),
]
