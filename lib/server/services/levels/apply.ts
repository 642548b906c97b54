import type { LevelCause } from '../../../contract/agents.ts'
import type { Findings, NewRequest, Reason } from '../../../contract/requests.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { type LevelChange, type LevelEvent, stepLevel } from '../../../core/decisions/levels.ts'
import { LEVEL_LABELS } from '../../../core/wording/level-words.ts'
import type { Agent as AgentRow, Session } from '../../db/prisma/client.ts'
import { SYSTEM } from '../actor.ts'
import { policyOf } from '../records/agent.ts'
import { findingsOf } from '../records/request.ts'
import { streaksOf } from '../records/session.ts'
import { insertRequest } from '../requests/insert.ts'
import type { AgentTx } from '../transaction.ts'
import { setLevel, withdrawRestore } from './set.ts'

const REASONS: Partial<Record<LevelCause, Reason>> = {
  failures: 'repeated_failures',
  very_low_confidence: 'low_confidence',
  sensitive_path: 'policy_boundary',
  call_rate: 'unexpected_state',
}

/** Feeds one event to the level's state machine, and returns the agent as it then stands. */
export async function applyLevelEvent<Agent extends AgentRow>(
  tx: AgentTx,
  agent: Agent,
  session: Session | null,
  event: LevelEvent,
): Promise<Agent> {
  const before = streaksOf(session, agent)
  const { streaks, change } = stepLevel(agent, before, event, policyOf(agent), tx.now)
  if (!change) {
    if (session && streaks !== before)
      tx.write`
        UPDATE sessions SET
          epoch = ${agent.epoch}, successes = ${streaks.successes}, failures = ${streaks.failures},
          recent_errors = ${streaks.recentErrors}, recent_calls = ${JSON.stringify(streaks.recentCalls)}
        WHERE id = ${session.id}`
    return agent
  }
  const changed = await setLevel(tx, SYSTEM, agent, change, session?.name)
  if (change.cause === 'successes') await withdrawRestore(tx, agent.id, 'The agent earned its level back.')
  else await offerRestore(tx, { before: agent, after: changed }, session, change)
  return changed
}

/** One request for each tightening, in place of any earlier one. */
async function offerRestore(
  tx: AgentTx,
  { before, after }: { before: AgentRow; after: AgentRow },
  session: Session | null,
  { cause, detail, errors }: LevelChange,
): Promise<void> {
  const earlier = await tx.db.request.findFirst({ where: { agentId: after.id, kind: 'restore', ...openAt(tx.now) } })
  // When this tightening only added the pin, the level to go back to is the one on offer already.
  const { level, pinned } = (before.level === after.level && earlier && findingsOf(earlier).restore) || before
  if (earlier) await withdrawRestore(tx, after.id, 'The agent was tightened again.')
  const findings: Findings = { why: detail, restore: { level, pinned, cause } }
  const body: NewRequest = {
    dimension: 'authority',
    question: `${after.name} was moved to ${LEVEL_LABELS[after.level]}. Put it back on ${LEVEL_LABELS[level]}?`,
    urgency: 'high',
    reason: REASONS[cause],
    recent_errors: errors,
    session: session?.name || undefined,
  }
  await insertRequest(tx, SYSTEM, { kind: 'restore', body, agent: after, session, findings })
}
