import { levelRank } from '../../../contract/common.ts'
import type { NewRequest } from '../../../contract/requests.ts'
import type { Session } from '../../db/prisma/client.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { loadAgent } from '../records/agent.ts'
import { findingsOf, type RequestRow } from '../records/request.ts'
import { insertRequest } from '../requests/insert.ts'
import type { AgentTx } from '../transaction.ts'
import { setLevel, withdrawRestore } from './set.ts'

/** Puts the steps that a session has collected to the owner, as one request. Null if there are none. */
export async function raiseSummary(tx: AgentTx, session: Session, why: string): Promise<RequestRow | null> {
  const where = { sessionId: session.id, collected: true }
  const calls = await tx.db.call.findMany({ where, orderBy: { id: 'asc' } })
  if (calls.length === 0) return null
  await tx.db.call.updateMany({ where, data: { collected: false } })
  const agent = await tx.db.agent.findUniqueOrThrow({ where: { id: session.agentId } })
  const steps = calls.map(({ callId, tool, summary, scopes, createdAt }) => ({
    ...{ call_id: callId, tool, summary, scopes },
    at: createdAt.toISOString(),
  }))
  const body: NewRequest = {
    dimension: 'authority',
    question: `Review ${steps.length === 1 ? 'the step' : `the ${steps.length} steps`} that ${agent.name} took unasked`,
    session: session.name || undefined,
  }
  return insertRequest(tx, SYSTEM, { kind: 'summary', body, agent, session, findings: { why, steps } })
}

/** After a summary is settled: its steps count as reviewed, and anything but approval costs the agent its level. */
export async function closeSummary(tx: AgentTx, actor: ActorOrSystem, summary: RequestRow): Promise<void> {
  const steps = findingsOf(summary).steps?.length ?? 0
  if (summary.sessionId)
    await tx.db.session.update({ where: { id: summary.sessionId }, data: { unreviewedSteps: { decrement: steps } } })
  if (summary.status === 'approved') return
  const agent = await loadAgent(tx.sql, summary.agentId)
  if (levelRank(agent.level) <= levelRank('semi_auto')) return
  const detail =
    summary.status === 'denied' ? `${actor.name} denied its summary.` : 'Nobody reviewed its summary in time.'
  await withdrawRestore(tx, agent.id, null, detail)
  await setLevel(
    tx,
    actor,
    agent,
    { level: 'semi_auto', pinned: agent.pinned, cause: 'summary_refused', detail },
    summary.sessionName,
  )
}
