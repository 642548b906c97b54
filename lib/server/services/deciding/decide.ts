// What every decision on a request shares. Exactly one wins, and whoever sends the winner again gets its result.

import { setImmediate as nextTurn } from 'node:timers/promises'
import type { JsonObject } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import { digest } from '../../../core/proof/digest.ts'
import type { Context } from '../../context.ts'
import type { Actor } from '../actor.ts'
import { findRequest, type RequestRow } from '../records/request.ts'
import { isOwnersCard } from '../records/session-words.ts'
import { presentOne, presentRequest } from '../requests/present.ts'
import type { Settlement } from '../requests/result.ts'
import { settle } from '../requests/settle.ts'
import { type Tx, withAgentLock } from '../transaction.ts'

/** Whoever waits to hear how a decision went. */
export interface Sender {
  /** When they will take it to have failed. */
  deadline?: Date | undefined
  gone?: AbortSignal
}

class DecisionDropped extends BeckonError {
  constructor() {
    super('conflict', 'This decision reached Beckon too late, and was dropped. Look at the request, and decide again.')
  }
}

/** Throws if the sender may already believe that the decision failed. Call it last before the commit. */
export async function requireAwaited(ctx: Context, { deadline, gone }: Sender = {}): Promise<void> {
  // Node takes up to three turns to report a connection that closed behind its request, and the embedded database gives it none.
  for (let turn = 0; gone && turn < 3; turn++) await nextTurn()
  if (gone?.aborted || (deadline && ctx.now() > deadline)) throw new DecisionDropped()
}

export function requireAuthorityRequest(row: RequestRow): void {
  if (row.dimension !== 'authority')
    throw new BeckonError('invalid', 'This request is a question, which grants nothing. Answer or decline it.')
}

export function requireOwnCard(actor: Actor, row: RequestRow): void {
  if (isOwnersCard(row) && row.agent.ownerId !== actor.id)
    throw new BeckonError('forbidden', 'Only the owner of the agent can read its plan, and decide on it.')
}

/** Whether Beckon raised it about the agent's level. Approving such a request grants nothing. */
export const isAboutLevel = ({ kind }: RequestRow): boolean => kind === 'summary' || kind === 'restore'

/** Stored with the result, to tell a repeat from a second decision. */
export const digestDecision = (actor: Actor, decision: JsonObject): string => digest([actor.id, decision])

export function alreadySettled(ctx: Tx['ctx'], row: RequestRow): BeckonError {
  const { status, settled_by, settled_at } = presentRequest(ctx, row, ctx.now())
  const by = settled_by ? ` by ${settled_by.name}` : ''
  const what = status === 'expired' ? 'expired' : `was already ${status}${by}`
  return new BeckonError('already_settled', `This request ${what} at ${settled_at}. The first decision stands.`)
}

/** The reply to a decision on a request that is no longer open. */
export async function repeatOrConflict(
  ctx: Context,
  actor: Actor,
  id: string,
  decisionDigest: string,
): Promise<BeckonRequest> {
  const row = await findRequest(ctx.sql, actor, id)
  if (row.decisionDigest !== decisionDigest) throw alreadySettled(ctx, row)
  return presentOne(ctx, actor, row)
}

/** Call it after `settle` has locked the row. Checked earlier, a reader could see it expire before the commit. */
export function requireInTime({ ctx }: Tx, pending: RequestRow): void {
  if (!isOpen(pending, ctx.now())) throw alreadySettled(ctx, pending)
}

/** Settles a request as the actor's own decision. */
export async function settleOrConflict(
  tx: Tx,
  actor: Actor,
  row: RequestRow,
  decision: Omit<Settlement, 'source' | 'by'>,
  decisionDigest: string,
): Promise<RequestRow> {
  const source = actor.type === 'person' ? 'human' : 'agent'
  const settled = await settle(tx, actor, row, { ...decision, source, by: actor }, decisionDigest)
  if (!settled) throw alreadySettled(tx.ctx, await findRequest(tx.sql, actor, row.id))
  requireInTime(tx, row)
  return settled
}

/** A timeout must not approve a request while someone is deciding it, nor after their decision came too late. */
export function blockingTimeout<T>(ctx: Context, actor: Actor, id: string, decide: () => Promise<T>): Promise<T> {
  return ctx.silenceCheck.whileDeciding([id], () =>
    decide().catch(async (error: unknown) => {
      if (error instanceof DecisionDropped) await stopApprovalOnTimeout(ctx, actor, id)
      throw error
    }),
  )
}

async function stopApprovalOnTimeout(ctx: Context, actor: Actor, id: string): Promise<void> {
  const { agentId, sessionName, approveOnTimeout } = await findRequest(ctx.sql, actor, id)
  if (!approveOnTimeout) return
  await withAgentLock(ctx, agentId, async (tx) => {
    const where = { id, settledAt: null, approveOnTimeout: true }
    if ((await tx.db.request.updateMany({ where, data: { approveOnTimeout: false } })).count === 0) return
    const data = { reason: 'late_decision' } as const
    tx.audit({ type: 'request.updated', actor, agentId, session: sessionName, requestId: id, data })
    tx.notify('request', id, agentId)
  })
}
