import type { Grant } from '../../../contract/grants.ts'
import { grantExceptions } from '../../../core/decisions/grant-exceptions.ts'
import type { Db } from '../../db/database.ts'
import { presentToolRule } from '../records/tool-rule.ts'

/** Adds what the grants' own rows do not tell: when each was used up, and what the team's rules now take from it. */
export async function describeGrants(db: Db, grants: Grant[]): Promise<Grant[]> {
  if (grants.length === 0) return grants
  const usedUp = grants.filter(({ status }) => status === 'used_up').map(({ id }) => id)
  const lastUses = await db.grantUse.groupBy({
    by: ['grantId'],
    where: { grantId: { in: usedUp } },
    _max: { at: true },
  })
  const endOf = new Map(lastUses.map(({ grantId, _max }) => [grantId, _max.at?.toISOString()]))
  const { twoPersonScopes, toolRules } = await db.team.findFirstOrThrow({ include: { toolRules: true } })
  const rules = { twoPersonScopes, toolRules: toolRules.map(presentToolRule) }
  return grants.map((grant) => {
    if (grant.status !== 'active') return { ...grant, ended_at: endOf.get(grant.id) ?? grant.ended_at }
    const found = grant.granted_by.length < 2 && grantExceptions(grant.scopes, rules)
    return found && found.exceptions.length > 0 ? { ...grant, ...found } : grant
  })
}
