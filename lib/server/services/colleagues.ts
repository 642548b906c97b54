import { BeckonError } from '../../contract/errors.ts'
import type { Topics } from '../../contract/people.ts'
import { type Approver, type Matter, waysToApprove } from '../../core/decisions/approvers.ts'
import type { Colleague } from '../../core/decisions/routing.ts'
import { authorityCovers } from '../../core/scopes/scopes.ts'
import { type JsonRow, type Sql, toModel } from '../db/sql.ts'
import type { PersonActor } from './actor.ts'

/** The whole team, oldest first, as the rules of routing and authority see it. */
export async function loadColleagues(sql: Sql): Promise<Colleague[]> {
  const rows = await sql.prepared<{ row: JsonRow; byTeam: boolean }>`
    SELECT to_json(p) AS row, t.passkey_required AS "byTeam" FROM people p, team t ORDER BY p.id`
  const people = rows.map(({ row }) => toModel('Person', row))
  return people.map((person) => ({
    topics: [...(person.capabilities as Topics), ...(person.information as Topics)].map(({ topic }) => topic),
    ...person,
    active: person.active && !person.unconfirmed,
    passkeyRequired: person.passkeyRequired || rows[0]?.byTeam,
  }))
}

/** The rights under which `actor` may approve `matter`, or a 403 that names what they lack. */
export function requireApprover(
  actor: PersonActor,
  people: readonly Colleague[],
  matter: Matter,
  now: Date,
): [Approver, ...Approver[]] {
  const person = people.find(({ id }) => id === actor.id)
  const ways = person ? waysToApprove(person, people, matter, now) : []
  const [first, ...others] = ways.map((way) => ({ via: actor.via, ...way }))
  if (first) return [first, ...others]
  const lacking = matter.scopes.filter((scope) => !authorityCovers(person?.authority ?? [], scope))
  throw new BeckonError(
    'beyond_authority',
    lacking.length > 0
      ? `Your authority does not cover ${lacking.join(', ')}. Hand it to someone whose does, or ask an admin.`
      : 'Only the agent’s owner or an admin can approve this.',
  )
}
