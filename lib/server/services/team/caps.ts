import { LEVELS, levelRank, stricterLevel } from '../../../contract/common.ts'
import { type CapRules, longestGrant } from '../../../core/decisions/caps.ts'
import { plural } from '../../../core/wording/grammar.ts'
import { LEVEL_LABELS } from '../../../core/wording/level-words.ts'
import type { Agent, Grant, Session } from '../../db/prisma/client.ts'
import type { PersonActor } from '../actor.ts'
import { setLevel } from '../levels/set.ts'
import { agentSnapshot } from '../records/agent.ts'
import type { Reader } from '../records/agent-state.ts'
import { activeAt } from '../records/grant.ts'
import { rootOf } from '../records/session.ts'
import type { AgentTx } from '../transaction.ts'

type SessionGrant = Grant & { session: Session | null }

/** What stands above the team's caps. */
export interface Excess {
  agents: Agent[]
  grants: { grant: SessionGrant; expiresAt: Date }[]
}

/** When a grant ends under the team's own caps, counted from `start`. */
export function cappedEnd(rules: CapRules, { scopes, session, expiresAt }: SessionGrant, start: Date): Date {
  const seconds = longestGrant(rules, { scopes, root: rootOf(session) }, true)
  return new Date(Math.min(expiresAt.getTime(), start.getTime() + seconds * 1000))
}

export async function findExcess({ db, now }: Pick<Reader, 'db' | 'now'>, rules: CapRules): Promise<Excess> {
  const above = LEVELS.slice(levelRank(rules.caps.max_level) + 1)
  const grants = await db.grant.findMany({ where: activeAt(db, now), include: { session: true } })
  return {
    agents: await db.agent.findMany({ where: { maxLevel: { in: above } } }),
    grants: grants
      .map((grant) => ({ grant, expiresAt: cappedEnd(rules, grant, now) }))
      .filter(({ grant, expiresAt }) => expiresAt < grant.expiresAt),
  }
}

export const describeExcess = ({ agents, grants }: Excess): string[] => [
  ...(agents.length > 0 ? [`Lowered to the highest level: ${plural(agents.length, 'agent')}`] : []),
  ...(grants.length > 0 ? [`Shortened to the longest time: ${plural(grants.length, 'grant')}`] : []),
]

/**
 * Brings agents and grants under the caps. An agent's own cap is never above the team's, so a rise that it earns, or
 * that a person restores, need not look at the team. The caller holds every agent's lock.
 */
export async function trimExcess(tx: AgentTx, actor: PersonActor, rules: CapRules): Promise<Excess> {
  const excess = await findExcess(tx, rules)
  const { max_level } = rules.caps
  for (const agent of excess.agents) {
    const level = stricterLevel(agent.level, max_level)
    const detail = `${actor.name} capped every agent at ${LEVEL_LABELS[max_level]}.`
    if (level !== agent.level)
      await setLevel(tx, actor, agent, { level, pinned: agent.pinned, cause: 'person', detail })
    const capped = await tx.db.agent.update({ where: { id: agent.id }, data: { maxLevel: max_level } })
    const data = { ...agentSnapshot(capped), changes: { max_level } }
    tx.audit({ type: 'agent.updated', actor, agentId: agent.id, data })
    tx.notify('agent', agent.id)
  }
  for (const { grant, expiresAt } of excess.grants) {
    const { id, agentId, session, scopes, maxUses } = grant
    await tx.db.grant.update({ where: { id }, data: { expiresAt } })
    const data = { grant_id: id, expires_at: expiresAt.toISOString(), max_uses: maxUses }
    tx.audit({ type: 'grant.shortened', actor, agentId, session: session?.name, scopes, data })
    tx.notify('grant', id, agentId)
  }
  return excess
}
