import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Input, Output } from '../../../contract/operation.ts'
import type { decideRequests as operation } from '../../../contract/request-operations.ts'
import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import type { PersonActor } from '../actor.ts'
import { PasskeyNeeded } from '../passkeys/require.ts'
import { approveRequest } from './approve.ts'
import type { Sender } from './decide.ts'
import { denyRequest } from './refuse.ts'

/** Decides each request by itself, so one that was settled meanwhile does not hold up the rest. */
export async function decideRequests(
  ctx: Context,
  actor: PersonActor,
  { ids, decision, comment, revisions }: Input<typeof operation>['body'],
  sender?: Sender,
): Promise<Output<typeof operation>> {
  if (decision === 'approve') {
    const weighty: Prisma.RequestWhereInput = {
      id: { in: ids },
      OR: [{ risk: 'high' }, { kind: { in: ['restore', 'confirmation'] } }],
    }
    if ((await ctx.db.request.count({ where: weighty })) > 0)
      throw invalidField('ids', 'High-risk requests, confirmations and restores of a level are approved one at a time.')
  }
  const outcome: Output<typeof operation> = { decided: [], failed: [] }
  const toSign: PasskeyNeeded[] = []
  await ctx.silenceCheck.whileDeciding(ids, async () => {
    for (const id of new Set(ids)) {
      try {
        if (decision === 'deny') await denyRequest(ctx, actor, id, comment, sender)
        else
          await approveRequest(ctx, actor, id, { grant: { lasts: 'once' }, comment, revision: revisions?.[id] }, sender)
        outcome.decided.push(id)
      } catch (error) {
        if (!(error instanceof BeckonError)) throw error
        if (error instanceof PasskeyNeeded && actor.passkey?.signing) toSign.push(error)
        else outcome.failed.push({ id, detail: error.message })
      }
    }
  })
  // One touch signs them all.
  if (toSign[0])
    throw new PasskeyNeeded(
      toSign[0].message,
      toSign.some(({ required }) => required),
      toSign.flatMap(({ drafts }) => drafts),
    )
  return outcome
}
