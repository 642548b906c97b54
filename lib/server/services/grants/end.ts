import type { GrantEndReason } from '../../../contract/grants.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import type { ActorOrSystem } from '../actor.ts'
import { GRANT_DETAILS, hasUsesLeft, isUsedUp } from '../records/grant.ts'
import type { AgentTx } from '../transaction.ts'

/** Grants that can still admit a call. One that is used up can, to a repeat of a call that has not finished. */
export const stillMatters = ({ db, now }: AgentTx): Prisma.GrantWhereInput => ({
  endedAt: null,
  expiresAt: { gt: now },
  OR: [hasUsesLeft(db), { uses: { some: { call: { outcome: null } } } }],
})

/** Ends the matching grants, and returns how many of them had uses left. The caller holds their agents' locks. */
export async function endGrants(
  tx: AgentTx,
  actor: ActorOrSystem,
  where: Prisma.GrantWhereInput,
  reason: GrantEndReason,
): Promise<number> {
  const grants = await tx.db.grant.findMany({ where: { AND: [where, stillMatters(tx)] }, include: GRANT_DETAILS })
  if (grants.length === 0) return 0
  const ids = grants.map(({ id }) => id)
  await tx.db.grant.updateMany({ where: { id: { in: ids } }, data: { endedAt: tx.now, endReason: reason } })
  const type = reason === 'revoked' ? 'grant.revoked' : 'grant.ended'
  for (const { id, agentId, session, scopes } of grants) {
    tx.audit({ type, actor, agentId, session: session?.name, scopes, data: { grant_id: id, reason } })
    tx.notify('grant', id, agentId)
  }
  return grants.filter((grant) => !isUsedUp(grant)).length
}
