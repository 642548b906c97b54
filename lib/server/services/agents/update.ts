import type { Agent, AgentChange } from '../../../contract/agents.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Expected } from '../../../contract/expected.ts'
import { changeControls, requireMaySetPolicy, type Standing } from '../../../core/decisions/agent-change.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import type { Context } from '../../context.ts'
import type { Agent as AgentRow } from '../../db/prisma/client.ts'
import { type PersonActor, requireAdmin, requireMember } from '../actor.ts'
import { requireExpected } from '../expected.ts'
import { setLevel, withdrawRestore } from '../levels/set.ts'
import { agentSnapshot, loadAgent, policyOf } from '../records/agent.ts'
import { reroutePending } from '../requests/reroute.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { getAgent } from './read.ts'

export const standingOf = (actor: PersonActor, agent: { ownerId: string }): Standing =>
  actor.role === 'admin' ? 'admin' : agent.ownerId === actor.id ? 'owner' : 'member'

async function requireMayHandOver(tx: AgentTx, actor: PersonActor, ownerId: string): Promise<void> {
  requireAdmin(actor, 'hand an agent to another owner')
  const owner = await tx.db.person.findUnique({ where: { id: ownerId } })
  if (!owner || !canAct(owner)) throw invalidField('owner_id', 'The owner must be an active member or admin.')
}

async function applyChange(tx: AgentTx, actor: PersonActor, agent: AgentRow, change: AgentChange): Promise<void> {
  const standing = standingOf(actor, agent)
  const { name = agent.name, owner_id: ownerId = agent.ownerId, policy = {} } = change
  if (name !== agent.name && standing === 'member')
    throw new BeckonError('forbidden', 'Only its owner or an admin can rename an agent.')
  if (ownerId !== agent.ownerId) await requireMayHandOver(tx, actor, ownerId)
  requireMaySetPolicy(policyOf(agent), policy, standing)
  const { level, pinned, maxLevel, paused, adminLevel, adminMaxLevel, adminPaused } = changeControls(
    agent,
    change,
    standing,
  )

  // To pin a level is to choose it, and an earlier offer would undo that choice.
  if (change.level !== undefined || change.pinned === true || pinned !== agent.pinned || level !== agent.level)
    await withdrawRestore(tx, agent.id, `${actor.name} set the level.`)
  if (level !== agent.level)
    await setLevel(tx, actor, agent, { level, pinned, cause: 'person', detail: `${actor.name} set it.` })
  const updated = await tx.db.agent.update({
    where: { id: agent.id },
    data: {
      name: name.trim(),
      ownerId,
      policy: { ...(agent.policy as object), ...policy },
      ...{ pinned, maxLevel, paused, adminLevel, adminMaxLevel, adminPaused },
    },
  })
  tx.audit({ type: 'agent.updated', actor, agentId: agent.id, data: { ...agentSnapshot(updated), changes: change } })
  tx.notify('agent', agent.id)
  if (ownerId !== agent.ownerId) await reroutePending(tx, agent.id)
}

export async function updateAgent(
  ctx: Context,
  actor: PersonActor,
  id: string,
  { expected, ...change }: AgentChange & { expected?: Expected },
): Promise<Agent> {
  requireMember(actor)
  await withAgentLock(ctx, id, async (tx) => {
    const agent = await loadAgent(tx.sql, id)
    requireExpected(agentSnapshot(agent), expected)
    await applyChange(tx, actor, agent, change)
  })
  return getAgent(ctx, id)
}
