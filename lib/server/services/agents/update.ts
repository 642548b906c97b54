import type { Agent, AgentChange, AgentWithKey } from '../../../contract/agents.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Expected } from '../../../contract/expected.ts'
import { changeControls, requireMaySetPolicy, type Standing } from '../../../core/decisions/agent-change.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { requireLevelWithinCap } from '../../../core/decisions/caps.ts'
import type { Context } from '../../context.ts'
import type { Agent as AgentRow } from '../../db/prisma/client.ts'
import { AGENT_KEY_PREFIX, newSecret } from '../../secrets.ts'
import { type PersonActor, requireAdmin, requireMember } from '../actor.ts'
import { requireExpected } from '../expected.ts'
import { endGrants } from '../grants/end.ts'
import { liftSessions, setLevel, withdrawRestore } from '../levels/set.ts'
import { agentSnapshot, loadAgent, policyOf } from '../records/agent.ts'
import { capsOf } from '../records/team-policy.ts'
import { reroutePending } from '../requests/reroute.ts'
import { withdrawRequests } from '../requests/settle.ts'
import { closeSession } from '../sessions/end.ts'
import { forgetWords } from '../sessions/entries.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { getAgent } from './read.ts'

const standingOf = (actor: PersonActor, agent: { ownerId: string }): Standing =>
  actor.role === 'admin' ? 'admin' : agent.ownerId === actor.id ? 'owner' : 'member'

async function applyChange(tx: AgentTx, actor: PersonActor, agent: AgentRow, change: AgentChange): Promise<void> {
  const standing = standingOf(actor, agent)
  const { name = agent.name, owner_id: ownerId = agent.ownerId, policy = {} } = change
  if (name !== agent.name && standing === 'member')
    throw new BeckonError('forbidden', 'Only its owner or an admin can rename an agent.')
  if (ownerId !== agent.ownerId) {
    requireAdmin(actor, 'hand an agent to another owner')
    const owner = await tx.db.person.findUnique({ where: { id: ownerId } })
    if (!owner || !canAct(owner)) throw invalidField('owner_id', 'The owner must be an active member or admin.')
  }
  requireMaySetPolicy(policyOf(agent), policy, standing)
  const caps = capsOf(await tx.db.team.findFirstOrThrow())
  for (const field of ['level', 'max_level'] as const) requireLevelWithinCap(caps, field, change[field])
  const controls = changeControls(agent, change, standing)
  const { level, pinned, maxLevel, paused, adminLevel, adminMaxLevel, adminPaused } = controls

  // To pin a level is to choose it, and an earlier offer would undo that choice.
  if (change.level !== undefined || change.pinned === true || pinned !== agent.pinned || level !== agent.level)
    await withdrawRestore(tx, agent.id, null, `${actor.name} set the level.`)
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
  // Whoever may loosen the agent means all of it by the level that they choose.
  if (change.level !== undefined && standing !== 'member') await liftSessions(tx, actor, updated)
  if (ownerId === agent.ownerId) return
  await forgetWords(tx, agent.id)
  await reroutePending(tx, agent.id)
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

export async function restoreSession(ctx: Context, actor: PersonActor, id: string, name: string): Promise<Agent> {
  requireMember(actor)
  await withAgentLock(ctx, id, async (tx) => {
    const agent = await loadAgent(tx.sql, id)
    if (standingOf(actor, agent) === 'member')
      throw new BeckonError('forbidden', 'Only its owner or an admin can loosen a session of an agent.')
    await liftSessions(tx, actor, agent, { name })
  })
  return getAgent(ctx, id)
}

export async function dismissRise(ctx: Context, actor: PersonActor, id: string): Promise<Agent> {
  await withAgentLock(ctx, id, async (tx) => {
    const { count } = await tx.db.agent.updateMany({ where: { id, ownerId: actor.id }, data: { unseenRise: null } })
    if (count === 0) throw new BeckonError('forbidden', 'This notice is for the agent’s owner.')
    tx.notify('agent', id)
  })
  return getAgent(ctx, id)
}

export async function rotateAgentKey(ctx: Context, actor: PersonActor, id: string): Promise<AgentWithKey> {
  requireMember(actor)
  const key = newSecret(AGENT_KEY_PREFIX)
  await withAgentLock(ctx, id, async (tx) => {
    const agent = await tx.db.agent.findUniqueOrThrow({ where: { id } })
    if (standingOf(actor, agent) === 'member')
      throw new BeckonError('forbidden', 'Only its owner or an admin can get a new key for an agent.')
    await tx.db.agent.update({ where: { id }, data: { keyHash: key.hash, keyHint: key.hint, unconfirmed: false } })
    if (actor.id !== agent.ownerId) await forgetWords(tx, id)
    tx.audit({ type: 'agent.key_rotated', actor, agentId: id })
    tx.notify('agent', id)
  })
  return { ...(await getAgent(ctx, id)), key: key.text }
}

export async function revokeAgentKey(ctx: Context, actor: PersonActor, id: string): Promise<Agent> {
  requireMember(actor)
  await withAgentLock(ctx, id, async (tx) => {
    const agent = await tx.db.agent.update({
      where: { id },
      data: { keyHash: null, keyHint: null, unconfirmed: false },
      include: { sessions: { where: { endedAt: null } } },
    })
    tx.audit({ type: 'agent.key_revoked', actor, agentId: id })
    tx.notify('agent', id)
    // The owner can make a new key, which must not undo what an admin decided.
    if (actor.role === 'admin' && actor.id !== agent.ownerId) {
      const paused = await tx.db.agent.update({ where: { id }, data: { paused: true, adminPaused: true } })
      const data = { ...agentSnapshot(paused), changes: { paused: true } }
      tx.audit({ type: 'agent.updated', actor, agentId: id, data })
    }
    await endGrants(tx, actor, { agentId: id }, 'revoked')
    for (const session of agent.sessions) await closeSession(tx, actor, session, 'key_revoked')
    await withdrawRequests(tx, actor, { agentId: id, kind: { not: 'summary' } }, 'The agent’s key was revoked.')
  })
  return getAgent(ctx, id)
}
