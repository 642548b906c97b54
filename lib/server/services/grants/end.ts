import type { GrantEndReason } from '../../../contract/grants.ts'
import { validApprover } from '../../../core/decisions/approvers.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { GRANT_DETAILS, hasUsesLeft, isUsedUp, signersOf } from '../records/grant.ts'
import { reroutePending } from '../requests/reroute.ts'
import { type AgentTx, lockAllAgents, type Tx } from '../transaction.ts'

/** Grants that can still admit a call. A used-up one still admits a repeat of its unfinished call. */
const stillMatters = ({ db, now }: AgentTx): Prisma.GrantWhereInput => ({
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

/**
 * Call this after changing anyone's authority, role, active state or stand-in. It ends the grants that their givers
 * could no longer give, for good, which is why the gate need not look at people on each call.
 */
export async function applyAuthorityChange(unlocked: Tx): Promise<void> {
  // An approval under way either commits before this and is seen here, or waits and sees the change.
  const tx = await lockAllAgents(unlocked)
  const people = await loadColleagues(tx.sql)
  const grants = await tx.db.grant.findMany({
    where: stillMatters(tx),
    include: { agent: { select: { ownerId: true } } },
  })
  const lapsed = grants.filter((grant) => {
    const matter = { scopes: grant.scopes, ownerId: grant.agent.ownerId }
    return signersOf(grant).some((signer) => !validApprover(signer, people, matter, tx.now))
  })
  await endGrants(tx, SYSTEM, { id: { in: lapsed.map(({ id }) => id) } }, 'authority_lost')
  await reroutePending(tx)
}

/** Call this after a passkey starts or stops being required of anyone. It marks the grants that then lack one. */
export async function applyPasskeyRequirement(unlocked: Tx): Promise<void> {
  const tx = await lockAllAgents(unlocked)
  const bound = new Set(
    (await loadColleagues(tx.sql)).flatMap(({ id, passkeyRequired }) => (passkeyRequired ? id : [])),
  )
  const grants = await tx.db.grant.findMany({ where: stillMatters(tx) })
  const changed = grants.filter((grant) => {
    const unsigned = signersOf(grant).filter(({ person }) => !grant.signedByIds.includes(person.id))
    const lacks = unsigned.some(({ person, on_behalf_of }) => bound.has(person.id) || bound.has(on_behalf_of?.id ?? ''))
    return lacks !== grant.lacksPasskey
  })
  await tx.sql`UPDATE grants SET lacks_passkey = NOT lacks_passkey WHERE id = ANY (${changed.map(({ id }) => id)})`
  for (const { id, agentId } of changed) tx.notify('grant', id, agentId)
}
