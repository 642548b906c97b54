import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Grant, GrantTerms } from '../../../contract/grants.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import { withAgentLock } from '../transaction.ts'
import { findGrant, getGrant } from './list.ts'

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
    const row = await tx.db.grant.update({
      where: { id },
      data: { expiresAt, maxUses: max_uses },
      include: GRANT_DETAILS,
    })
    const grant = presentGrant(row, tx.now)
    const data = { grant_id: id, expires_at: grant.expires_at, max_uses: grant.max_uses }
    tx.audit({ type: 'grant.shortened', actor, agentId, session: grant.session, scopes: grant.scopes, data })
    tx.notify('grant', id, agentId)
  })
  return getGrant(ctx, actor, id)
}
