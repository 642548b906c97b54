import { stricterLevel } from '../../../contract/common.ts'
import { adminLevelOf } from '../../../core/decisions/agent-change.ts'
import type { LevelChange } from '../../../core/decisions/levels.ts'
import type { Agent as AgentRow } from '../../db/prisma/client.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { loadAgent } from '../records/agent.ts'
import { findingsOf, type RequestRow } from '../records/request.ts'
import { withdrawRequests } from '../requests/settle.ts'
import type { AgentTx } from '../transaction.ts'

/** The only place where a level changes. The new epoch starts every session's streaks again. */
export async function setLevel<Agent extends AgentRow>(
  tx: AgentTx,
  actor: ActorOrSystem,
  agent: Agent,
  { level, pinned, cause, detail }: LevelChange,
  session?: string | null,
): Promise<Agent> {
  const rateTightenedAt = cause === 'call_rate' ? tx.now : agent.rateTightenedAt
  const adminLevel = adminLevelOf({ level, adminLevel: adminLevelOf(agent) })
  const data = { level, pinned, adminLevel, epoch: agent.epoch + 1, rateTightenedAt }
  await tx.db.agent.update({ where: { id: agent.id }, data })
  const change = { from: agent.level, to: level, pinned, cause, detail }
  tx.audit({ type: 'agent.level_changed', actor, agentId: agent.id, session, data: change })
  tx.notify('agent', agent.id)
  return { ...agent, ...data }
}

/** An offer to restore a level is about one tightening, and goes when anything else moves the level. */
export function withdrawRestore(tx: AgentTx, agentId: string, comment: string): Promise<void> {
  return withdrawRequests(tx, SYSTEM, { agentId, kind: 'restore' }, comment)
}

export async function restoreLevel(tx: AgentTx, actor: ActorOrSystem, approved: RequestRow): Promise<void> {
  const { restore } = findingsOf(approved)
  if (!restore) return
  const agent = await loadAgent(tx.sql, approved.agentId)
  const level = stricterLevel(restore.level, agent.maxLevel)
  await setLevel(tx, actor, agent, {
    level,
    pinned: restore.pinned,
    cause: 'restored',
    detail: `${actor.name} restored it.`,
  })
}
