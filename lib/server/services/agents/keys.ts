import type { Agent, AgentWithKey } from '../../../contract/agents.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Context } from '../../context.ts'
import { AGENT_KEY_PREFIX, newSecret } from '../../secrets.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { endGrants } from '../grants/end.ts'
import { agentSnapshot } from '../records/agent.ts'
import { withdrawRequests } from '../requests/settle.ts'
import { closeSession } from '../sessions/end.ts'
import { withAgentLock } from '../transaction.ts'
import { getAgent } from './read.ts'
import { standingOf } from './update.ts'

export async function rotateAgentKey(ctx: Context, actor: PersonActor, id: string): Promise<AgentWithKey> {
  requireMember(actor)
  const key = newSecret(AGENT_KEY_PREFIX)
  await withAgentLock(ctx, id, async (tx) => {
    if (standingOf(actor, await tx.db.agent.findUniqueOrThrow({ where: { id } })) === 'member')
      throw new BeckonError('forbidden', 'Only its owner or an admin can get a new key for an agent.')
    await tx.db.agent.update({ where: { id }, data: { keyHash: key.hash, keyHint: key.hint, unconfirmed: false } })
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
      tx.audit({
        type: 'agent.updated',
        actor,
        agentId: id,
        data: { ...agentSnapshot(paused), changes: { paused: true } },
      })
    }
    await endGrants(tx, actor, { agentId: id }, 'revoked')
    for (const session of agent.sessions) await closeSession(tx, actor, session, 'key_revoked')
    await withdrawRequests(tx, actor, { agentId: id, kind: { not: 'summary' } }, 'The agent’s key was revoked.')
  })
  return getAgent(ctx, id)
}
