import { BeckonError } from '../../../contract/errors.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import type { Context } from '../../context.ts'
import { type AgentActor, type PersonActor, requireMember } from '../actor.ts'
import { closeSummary } from '../levels/summary.ts'
import { findRequest } from '../records/request.ts'
import { presentOne } from '../requests/present.ts'
import { withAgentLock } from '../transaction.ts'
import {
  blockingTimeout,
  digestDecision,
  isAboutLevel,
  repeatOrConflict,
  requireAwaited,
  requireOwnCard,
  type Sender,
  settleOrConflict,
} from './decide.ts'

/** Saying no takes no authority: any member may. */
export async function denyRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  comment?: string,
  sender?: Sender,
): Promise<BeckonRequest> {
  requireMember(actor)
  const digest = digestDecision(actor, { deny: { comment } })
  return blockingTimeout(ctx, actor, id, async () => {
    const { agentId } = await findRequest(ctx.sql, actor, id)
    const denied = await withAgentLock(ctx, agentId, async (tx) => {
      const row = await findRequest(tx.sql, actor, id)
      requireOwnCard(actor, row)
      if (!isOpen(row, tx.now)) return null
      const settled = await settleOrConflict(tx, actor, row, { status: 'denied', comment }, digest)
      if (row.kind === 'summary') await closeSummary(tx, actor, settled)
      await requireAwaited(ctx, sender)
      return settled
    })
    return denied ? presentOne(ctx, actor, denied) : repeatOrConflict(ctx, actor, id, digest)
  })
}

export function cancelRequest(ctx: Context, agent: AgentActor, id: string): Promise<BeckonRequest> {
  const digest = digestDecision(agent, { cancel: true })
  return blockingTimeout(ctx, agent, id, async () => {
    const cancelled = await withAgentLock(ctx, agent, async (tx) => {
      const row = await findRequest(tx.sql, agent, id)
      if (isAboutLevel(row))
        throw new BeckonError(
          'forbidden',
          'Beckon raised this request about the agent, so only a person can settle it.',
        )
      return isOpen(row, tx.now) ? settleOrConflict(tx, agent, row, { status: 'cancelled' }, digest) : null
    })
    return cancelled ? presentOne(ctx, agent, cancelled) : repeatOrConflict(ctx, agent, id, digest)
  })
}
