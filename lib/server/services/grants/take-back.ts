import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Grant, GrantTerms } from '../../../contract/grants.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { presentGrant } from '../records/grant.ts'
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

const GRANT_AFRESH = 'A grant can only be shortened. For more, grant afresh.'

export async function shortenGrant(
  ctx: Context,
  actor: PersonActor,
  id: string,
  { ttl_seconds, max_uses }: Pick<GrantTerms, 'ttl_seconds' | 'max_uses'>,
): Promise<Grant> {
  requireMember(actor)
  if (ttl_seconds === undefined && max_uses === undefined)
    throw invalidField('ttl_seconds', 'Give ttl_seconds, max_uses or both.')
  const { agentId } = await findGrant(ctx.db, actor, id)
  await withAgentLock(ctx, agentId, async (tx) => {
    const before = await findGrant(tx.db, actor, id)
    if (presentGrant(before, tx.now).status !== 'active')
      throw new BeckonError('conflict', 'This grant has already ended.')
    const expiresAt = ttl_seconds === undefined ? before.expiresAt : new Date(tx.now.getTime() + ttl_seconds * 1000)
    if (expiresAt > before.expiresAt) throw invalidField('ttl_seconds', GRANT_AFRESH)
    if (max_uses !== undefined && max_uses > (before.maxUses ?? max_uses)) throw invalidField('max_uses', GRANT_AFRESH)
    if (max_uses !== undefined && max_uses < before.useCount)
      throw invalidField(
        'max_uses',
        `It has been used ${before.useCount} times. Allow at least that many, or revoke it.`,
      )
    const { maxUses, scopes } = await tx.db.grant.update({ where: { id }, data: { expiresAt, maxUses: max_uses } })
    const data = { grant_id: id, expires_at: expiresAt.toISOString(), max_uses: maxUses }
    tx.audit({ type: 'grant.shortened', actor, agentId, session: before.session?.name, scopes, data })
    tx.notify('grant', id, agentId)
  })
  return getGrant(ctx, actor, id)
}
