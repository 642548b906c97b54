import type { Grant } from '../../../contract/grants.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { lockAgent, lockAllAgents, transact, withAgentLock } from '../transaction.ts'
import { endGrants } from './end.ts'
import { findGrant, getGrant } from './list.ts'

/** Any member may take authority away. Revoking what has already ended changes nothing. */
export async function revokeGrant(ctx: Context, actor: PersonActor, id: string): Promise<Grant> {
  requireMember(actor)
  const { agentId } = await findGrant(ctx.db, actor, id)
  await withAgentLock(ctx, agentId, (tx) => endGrants(tx, actor, { id }, 'revoked'))
  return getGrant(ctx, actor, id)
}

export async function revokeGrants(ctx: Context, actor: PersonActor, agentId?: string): Promise<{ revoked: number }> {
  requireMember(actor)
  return transact(ctx, async (tx) => {
    const locked = await (agentId === undefined ? lockAllAgents(tx) : lockAgent(tx, agentId))
    return { revoked: await endGrants(locked, actor, { agentId }, 'revoked') }
  })
}
