import { BeckonError } from '../../../contract/errors.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { policyOf } from '../records/agent.ts'
import type { RequestRow } from '../records/request.ts'
import type { AgentTx } from '../transaction.ts'

/**
 * Refuses an agent that has its fill of pending requests. The caller may know a number that they
 * do not exceed, which usually spares the count.
 */
export async function requireBelowPendingLimit(
  tx: AgentTx,
  agent: RequestRow['agent'],
  atMost: number = Infinity,
): Promise<void> {
  const limit = policyOf(agent).max_pending
  if (atMost < limit || (await tx.db.request.count({ where: { agentId: agent.id, ...openAt(tx.now) } })) < limit) return
  const detail = `This agent already has ${limit} pending requests. Wait for some, cancel some, or raise policy.max_pending.`
  throw new BeckonError('too_many_pending', detail)
}
