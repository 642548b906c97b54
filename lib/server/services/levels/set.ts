import { type Level, levelRank, stricterLevel } from '../../../contract/common.ts'
import type { Findings } from '../../../contract/requests.ts'
import { adminLevelOf } from '../../../core/decisions/agent-change.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { highRiskScopes } from '../../../core/decisions/grant-exceptions.ts'
import type { LevelChange } from '../../../core/decisions/levels.ts'
import type { Agent as AgentRow, Session } from '../../db/prisma/client.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { isPasskeyRequired, requireTouch } from '../passkeys/require.ts'
import { loadAgent } from '../records/agent.ts'
import { activeAt } from '../records/grant.ts'
import { findingsOf, type RequestRow, WITH_AGENT } from '../records/request.ts'
import { levelOf } from '../records/session.ts'
import { settle, withdrawal } from '../requests/settle.ts'
import type { AgentTx } from '../transaction.ts'
import { announceLevel } from './announce.ts'

/** No level allows high risk, but leaving Manual puts the agent's lasting grants back in force. */
async function requireMayRise(
  tx: AgentTx,
  actor: ActorOrSystem,
  agentId: string,
  from: Level,
  to: Level,
): Promise<void> {
  if (actor.type !== 'person' || from !== 'manual' || to === 'manual' || !(await isPasskeyRequired(tx.db, actor.id)))
    return
  const where = { agentId, lasts: { not: 'once' }, lacksPasskey: false, ...activeAt(tx.db, tx.now) } as const
  if ((await tx.db.grant.findMany({ where })).some(({ scopes }) => highRiskScopes(scopes).length > 0))
    requireTouch(tx, actor, 'lift an agent from Manual while it holds a grant for high risk')
}

/** The only place where an agent's level changes. The new epoch starts every session's streaks again. */
export async function setLevel<Agent extends AgentRow>(
  tx: AgentTx,
  actor: ActorOrSystem,
  agent: Agent,
  { level, pinned, cause, detail }: LevelChange,
  session?: string | null,
): Promise<Agent> {
  await requireMayRise(tx, actor, agent.id, agent.level, level)
  const rateTightenedAt = cause === 'call_rate' ? tx.now : agent.rateTightenedAt
  const adminLevel = adminLevelOf({ level, adminLevel: adminLevelOf(agent) })
  const data = { level, pinned, adminLevel, epoch: agent.epoch + 1, rateTightenedAt, unseenRise: null }
  await tx.db.agent.update({ where: { id: agent.id }, data })
  const change = { from: agent.level, to: level, pinned, cause, detail }
  await announceLevel(tx, agent, { type: 'agent.level_changed', actor, agentId: agent.id, session, data: change })
  return { ...agent, ...data }
}

/** The same for one session, which is never above its agent. */
export async function setSessionLevel<Held extends Session>(
  tx: AgentTx,
  actor: ActorOrSystem,
  agent: AgentRow,
  session: Held,
  { level, pinned, cause, detail }: LevelChange,
): Promise<Held> {
  await requireMayRise(tx, actor, agent.id, levelOf(agent, session), level)
  const data = {
    level: pinned || levelRank(level) < levelRank(agent.level) ? level : null,
    pinned,
    rateTightenedAt: cause === 'call_rate' ? tx.now : session.rateTightenedAt,
  }
  await tx.db.session.update({
    where: { id: session.id },
    data: { ...data, successes: 0, failures: 0, recentErrors: [] },
  })
  const change = { from: levelOf(agent, session), to: level, pinned, cause, detail }
  const about = { actor, agentId: agent.id, session: session.name }
  await announceLevel(tx, agent, { type: 'session.level_changed', ...about, data: change })
  tx.notify('session', session.id, agent.id)
  return { ...session, ...data }
}

/**
 * An offer to restore a level is about one tightening, of the agent or of `only` one session, and goes when anything
 * else moves that level. Returns what was on offer.
 */
export async function withdrawRestore(
  tx: AgentTx,
  agentId: string,
  only: Pick<Session, 'id'> | null,
  comment: string,
): Promise<Findings['restore']> {
  const where = { agentId, kind: 'restore', sessionId: only?.id, ...openAt(tx.now) } as const
  const offers = await tx.db.request.findMany({ where, include: WITH_AGENT })
  const offer = offers.find((row) => Boolean(findingsOf(row).restore?.only_session) === (only !== null))
  if (!offer) return undefined
  await settle(tx, SYSTEM, offer, withdrawal(SYSTEM, comment))
  return findingsOf(offer).restore
}

const restoredBy = ({ name }: ActorOrSystem): Pick<LevelChange, 'cause' | 'detail'> => ({
  cause: 'restored',
  detail: `${name} restored it.`,
})

/** Puts the tightened ones of the agent's sessions, all or one, back on its level. */
export async function liftSessions(
  tx: AgentTx,
  actor: ActorOrSystem,
  agent: AgentRow,
  which: { id?: string; name?: string } = {},
): Promise<void> {
  const where = { agentId: agent.id, endedAt: null, level: { not: null }, ...which }
  for (const session of await tx.db.session.findMany({ where })) {
    await withdrawRestore(tx, agent.id, session, restoredBy(actor).detail)
    await setSessionLevel(tx, actor, agent, session, { level: agent.level, pinned: false, ...restoredBy(actor) })
  }
}

export async function restoreLevel(tx: AgentTx, actor: ActorOrSystem, approved: RequestRow): Promise<void> {
  const { restore } = findingsOf(approved)
  if (!restore) return
  const agent = await loadAgent(tx.sql, approved.agentId)
  if (restore.only_session && approved.sessionId) return liftSessions(tx, actor, agent, { id: approved.sessionId })
  const level = stricterLevel(restore.level, agent.maxLevel)
  await setLevel(tx, actor, agent, { level, pinned: restore.pinned, ...restoredBy(actor) })
}
