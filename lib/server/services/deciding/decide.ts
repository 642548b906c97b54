import type { JsonObject } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { isOpen } from '../../../core/decisions/silence.ts'
import { digest } from '../../../core/proof/digest.ts'
import type { Context } from '../../context.ts'
import type { Actor } from '../actor.ts'
import { findRequest, type RequestRow } from '../records/request.ts'
import { presentOne, presentRequest } from '../requests/present.ts'
import type { Ending } from '../requests/result.ts'
import { requireRevision } from '../requests/revision.ts'
import { settle } from '../requests/settle.ts'
import { type Tx, transact, withAgentLock } from '../transaction.ts'
import { Abandoned, requireAwaited, type Sender } from './sender.ts'

/** Rolls back a decision that came second, or after the deadline. */
class TooLate extends Error {}

/** Settles the request with `ending`, or abandons the whole transaction. */
export type Conclude = (ending: Ending) => Promise<RequestRow>

export interface Attempt {
  /** What is being decided. The same actor sending the same again gets the first result. */
  decision: JsonObject
  /** The revision that the person had in view. */
  revision?: string | undefined
  sender?: Sender | undefined
  /** Refuses a decision of the wrong kind, whatever the request's status. */
  check?(row: RequestRow): void
  /** Slow checks of an open request, made before any lock is taken. */
  prepare?(row: RequestRow): Promise<void>
  apply(tx: Tx, row: RequestRow, conclude: Conclude): Promise<RequestRow>
}

export function alreadySettled({ status, settled_by, settled_at }: BeckonRequest): BeckonError {
  const by = settled_by ? ` by ${settled_by.name}` : ''
  const what = status === 'expired' ? 'expired' : `was already ${status}${by}`
  return new BeckonError('already_settled', `This request ${what} at ${settled_at}. The first decision stands.`)
}

/** Runs one decision so that exactly one ever wins. */
export const decideRequest = (ctx: Context, actor: Actor, id: string, attempt: Attempt): Promise<BeckonRequest> =>
  ctx.silenceCheck.whileDeciding([id], () => decide(ctx, actor, id, attempt))

/** A decision that was dropped decides nothing, but after it nobody can say that there was silence. */
function breakSilence(ctx: Context, actor: Actor, { id, agentId, sessionName }: RequestRow): Promise<void> {
  return withAgentLock(ctx, agentId, async (tx) => {
    const where = { id, settledAt: null, approveOnTimeout: true }
    if ((await tx.db.request.updateMany({ where, data: { approveOnTimeout: false } })).count === 0) return
    const data = { reason: 'late_decision' } as const
    tx.audit({ type: 'request.updated', actor, agentId, session: sessionName, requestId: id, data })
    tx.notify('request', id, agentId)
  })
}

async function decide(ctx: Context, actor: Actor, id: string, attempt: Attempt): Promise<BeckonRequest> {
  const decisionDigest = digest([actor.id, attempt.decision])
  let row = await findRequest(ctx.sql, actor, id)
  attempt.check?.(row)
  if (isOpen(row, ctx.now())) {
    requireRevision(row, attempt.revision)
    await attempt.prepare?.(row)
    try {
      return await presentOne(ctx, actor, await run(ctx, actor, row, attempt, decisionDigest))
    } catch (error) {
      if (error instanceof Abandoned && row.approveOnTimeout) await breakSilence(ctx, actor, row)
      if (!(error instanceof TooLate)) throw error
    }
    row = await findRequest(ctx.sql, actor, id)
  }
  if (row.decisionDigest === decisionDigest) return presentOne(ctx, actor, row)
  throw alreadySettled(presentRequest(ctx, row, ctx.now()))
}

function run(
  ctx: Context,
  actor: Actor,
  seen: RequestRow,
  attempt: Attempt,
  decisionDigest: string,
): Promise<RequestRow> {
  const work = async (tx: Tx, row: RequestRow): Promise<RequestRow> => {
    const decided = await attempt.apply(tx, row, async (ending) => {
      const settled = await settle(tx, actor, row, ending, decisionDigest)
      // Judged with the row locked, so no reader can have been told that it expired.
      if (!settled || !isOpen(row, ctx.now())) throw new TooLate()
      return settled
    })
    await requireAwaited(ctx, attempt.sender ?? {})
    return decided
  }
  if (seen.dimension !== 'authority') return transact(ctx, (tx) => work(tx, seen))
  return withAgentLock(ctx, seen.agentId, async (tx) => {
    const row = await findRequest(tx.sql, actor, seen.id)
    if (!isOpen(row, tx.now)) throw new TooLate()
    requireRevision(row, attempt.revision)
    return work(tx, row)
  })
}
