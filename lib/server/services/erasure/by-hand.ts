import type * as operations from '../../../contract/audit.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/operation.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { expire } from '../asking/expire.ts'
import { findEvents } from '../audit/body.ts'
import { lockTrail, sealEvents } from '../audit/seal.ts'
import { indexEvents } from '../audit/search.ts'
import { isAboutLevel } from '../deciding/decide.ts'
import { requirePasskey } from '../passkeys/require.ts'
import { findRequest } from '../records/request.ts'
import { presentOne } from '../requests/present.ts'
import { settle, withdrawal } from '../requests/settle.ts'
import { lockAllAgents, transact, withAgentLock } from '../transaction.ts'
import { answeredFromMemory, eraseQuotes } from './copies.ts'
import { callsOf, eraseSettled } from './requests.ts'

const INDEX_WAIT_MS = 10_000

/** In a commit of its own, since its event holds the text too and is written only then. */
async function endFirst(ctx: Context, actor: PersonActor, agentId: string, id: string): Promise<void> {
  await withAgentLock(ctx, agentId, async (tx) => {
    const row = await findRequest(tx.sql, actor, id)
    if (row.settledAt) return
    if (!isOpen(row, tx.now)) return expire(tx, row)
    if (isAboutLevel(row))
      throw new BeckonError('conflict', 'This request decides the agent’s level. Approve or deny it, then erase it.')
    await settle(tx, actor, row, withdrawal(actor))
  })
}

/** Erasing twice changes nothing. */
export async function eraseRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
): Promise<Output<typeof operations.eraseRequest>> {
  requireAdmin(actor, 'erase a request')
  const { kind, agentId, settledAt } = await findRequest(ctx.sql, actor, id)
  if (kind === 'turn')
    throw new BeckonError(
      'conflict',
      'A finished turn is not in the trail, and its words go by themselves after 14 days.',
    )
  if (!settledAt) await endFirst(ctx, actor, agentId, id)
  // The index keeps the commits that its calls pushed, and can read them only while their events have text.
  await sealEvents(ctx)
  await indexEvents(ctx, Date.now() + INDEX_WAIT_MS)
  await transact(ctx, async (unlocked) => {
    await requirePasskey(unlocked, actor, 'erase a request')
    // A kept answer is copied to any agent that asks the same.
    const tx = await lockAllAgents(unlocked)
    await lockTrail(tx.sql)
    const row = await findRequest(tx.sql, actor, id)
    if (row.erasedAt) return
    await eraseQuotes(tx, row, await callsOf(tx, row))
    for (const each of [row, ...(await answeredFromMemory(tx, row))]) await eraseSettled(tx, actor, each, 'asked')
  })
  const [erasure] = await findEvents(ctx.db, ['request.erased'], { requestId: id }, 1)
  const request = await presentOne(ctx, actor, await findRequest(ctx.sql, actor, id))
  return { ...request, sealed_whole: erasure?.data.sealed_whole ?? 0 }
}
