import type { LevelCause } from '../../../contract/agents.ts'
import type { Level } from '../../../contract/common.ts'
import type { Findings, NewRequest, Reason } from '../../../contract/requests.ts'
import {
  type LevelChange,
  type LevelEvent,
  type LevelState,
  type Step,
  stepLevel,
} from '../../../core/decisions/levels.ts'
import { LEVEL_LABELS } from '../../../core/wording/level-words.ts'
import type { Agent as AgentRow, Session } from '../../db/prisma/client.ts'
import { SYSTEM } from '../actor.ts'
import { policyOf } from '../records/agent.ts'
import { isLive, levelOf, streaksOf, UNNAMED } from '../records/session.ts'
import { insertRequest } from '../requests/insert.ts'
import type { AgentTx } from '../transaction.ts'
import { setLevel, setSessionLevel, withdrawRestore } from './set.ts'

const REASONS: Partial<Record<LevelCause, Reason>> = {
  failures: 'repeated_failures',
  very_low_confidence: 'low_confidence',
  sensitive_path: 'policy_boundary',
  call_rate: 'unexpected_state',
}

/** What an event would do. `own` is the session's state, where the change is to that alone. */
export function stepOf(
  agent: AgentRow,
  session: Session | null,
  event: LevelEvent,
  now: Date,
): Step & { own: LevelState | null; counted: boolean } {
  const policy = policyOf(agent)
  // Success first lifts a session's own tightening, and only then raises the agent.
  const isOwn = event.type === 'success' ? session?.level : policy.tighten === 'session'
  const own =
    isOwn && session && session.name !== UNNAMED
      ? { ...session, level: levelOf(agent, session), maxLevel: agent.level }
      : null
  const before = streaksOf(session, agent)
  const step = stepLevel(own ?? agent, before, event, policy, now)
  return { own, counted: step.streaks !== before, ...step }
}

/** Feeds one event to the level's state machine, and returns the agent and the session as they then stand. */
export async function applyLevelEvent<Agent extends AgentRow, Held extends Session | null>(
  tx: AgentTx,
  agent: Agent,
  session: Held,
  event: LevelEvent,
): Promise<{ agent: Agent; session: Held }> {
  const { own, counted, streaks, change } = stepOf(agent, session, event, tx.now)
  if (session && (change ? own : counted))
    tx.write`
      UPDATE sessions SET
        epoch = ${agent.epoch}, successes = ${streaks.successes}, failures = ${streaks.failures},
        recent_errors = ${streaks.recentErrors}, recent_calls = ${JSON.stringify(streaks.recentCalls)}
      WHERE id = ${session.id}`
  // The outcome of a call may arrive after its session has ended.
  if (!change || (own && session && !isLive(session, tx.now))) return { agent, session }
  const after =
    own && session
      ? { agent, session: await setSessionLevel(tx, SYSTEM, agent, session, change) }
      : { agent: await setLevel(tx, SYSTEM, agent, change, session?.name), session }
  const only = own ? session : null
  if (change.cause === 'successes') await withdrawRestore(tx, agent.id, only, 'It earned its level back.')
  else await offerRestore(tx, after, own ?? agent, only, change)
  return after
}

/** One request for each tightening, in place of any earlier one. `only` is the session, if it alone was tightened. */
async function offerRestore(
  tx: AgentTx,
  { agent, session }: { agent: AgentRow; session: Session | null },
  before: { level: Level; pinned: boolean },
  only: Session | null,
  { level: now, cause, detail, errors }: LevelChange,
): Promise<void> {
  const earlier = await withdrawRestore(tx, agent.id, only, 'It was tightened again.')
  // When this tightening only added the pin, the level to go back to is the one on offer already.
  const { level, pinned } = only ? { level: agent.level, pinned: false } : (before.level === now && earlier) || before
  const findings: Findings = { why: detail, restore: { level, pinned, cause, only_session: only ? true : undefined } }
  const body: NewRequest = {
    dimension: 'authority',
    question: `${only ? 'A session of ' : ''}${agent.name} was moved to ${LEVEL_LABELS[now]}. Put it back on ${LEVEL_LABELS[level]}?`,
    urgency: 'high',
    reason: REASONS[cause],
    recent_errors: errors,
    session: session?.name || undefined,
  }
  await insertRequest(tx, SYSTEM, { kind: 'restore', body, agent, session, findings })
}
