import { validApprover } from '../../../core/decisions/approvers.ts'
import { SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { signersOf } from '../records/grant.ts'
import { reroutePending } from '../requests/reroute.ts'
import { lockAllAgents, type Tx } from '../transaction.ts'
import { endGrants, stillMatters } from './end.ts'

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
