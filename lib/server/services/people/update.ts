import { isDeepStrictEqual } from 'node:util'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Expected } from '../../../contract/expected.ts'
import type { BodyOf } from '../../../contract/operation.ts'
import type { updatePerson as operation, Person, Profile, Topics } from '../../../contract/people.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { authorityCovers } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import type { Person as PersonRow, Prisma } from '../../db/prisma/client.ts'
import { type PersonActor, requireAdmin, requireMember } from '../actor.ts'
import { requireExpected } from '../expected.ts'
import { applyAuthorityChange } from '../grants/end.ts'
import { requirePasskey } from '../passkeys/require.ts'
import { reroutePending } from '../requests/reroute.ts'
import { lockAllAgents, type Tx, transact } from '../transaction.ts'
import { cutOff, endAccess, handAgentsOver, stopAgents } from './end-access.ts'
import { withdrawInvitations } from './invitations.ts'
import { lockPeopleAs } from './lock.ts'
import { withdrawPasskeys } from './passkeys.ts'
import { loadPerson, presentPerson } from './read.ts'
import { readAuthority } from './scopes.ts'

export const NOT_AWAY = { awayUntil: null, standInId: null, standInScopes: [] }
const AUTHORITY_COLUMNS = ['authority', 'role', 'active', 'standInId']

/** Writes `data`, and audits what it changed. */
async function savePerson(tx: Tx, actor: PersonActor, row: PersonRow, data: Prisma.PersonUpdateInput): Promise<Person> {
  const before = presentPerson(row, tx.now)
  const after = presentPerson(await tx.db.person.update({ where: { id: row.id }, data }), tx.now)
  const changed = (Object.keys(after) as (keyof Person)[]).filter((key) => !isDeepStrictEqual(before[key], after[key]))
  const changes = Object.fromEntries(changed.map((key) => [key, { from: before[key], to: after[key] }]))
  if (changed.length > 0)
    tx.audit({ type: 'person.updated', actor, personId: row.id, data: { name: after.name, changes } })
  tx.notify('person', row.id)
  return after
}

/** One change to a person, by themselves or an admin. `decide` checks it and returns the columns to write. */
export function editPerson(
  ctx: Context,
  caller: PersonActor,
  id: string,
  expected: Expected,
  decide: (tx: Tx, actor: PersonActor, row: PersonRow) => Promise<Prisma.PersonUpdateInput>,
): Promise<Person> {
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    requireMember(actor)
    const row = await loadPerson(tx.db, actor, id)
    if (row.id !== actor.id) requireAdmin(actor, 'change someone else')
    requireExpected(presentPerson(row, tx.now), expected)
    const data = await decide(tx, actor, row)
    const person = await savePerson(tx, actor, row, data)
    if (AUTHORITY_COLUMNS.some((column) => column in data)) await applyAuthorityChange(tx)
    // Under the agents' locks, a request that is being made is either rerouted here or sees the change.
    else if (data.capabilities || data.information) await reroutePending(await lockAllAgents(tx))
    return person
  })
}

async function requireAnotherAdmin(tx: Tx, { id, name }: PersonRow): Promise<void> {
  if ((await tx.db.person.count({ where: { role: 'admin', active: true, unconfirmed: false, id: { not: id } } })) === 0)
    throw new BeckonError('conflict', `${name} is the last active admin. Make someone else an admin first.`)
}

export function updatePerson(
  ctx: Context,
  caller: PersonActor,
  id: string,
  { expected, hand_agents_to: heirId, ...input }: BodyOf<typeof operation>,
): Promise<Person> {
  return editPerson(ctx, caller, id, expected, async (tx, actor, row) => {
    const { role = row.role, active = row.active } = input
    if (heirId !== undefined) {
      if (input.active !== false && input.role !== 'auditor')
        throw invalidField('hand_agents_to', 'Send this only with "active": false or "role": "auditor".')
      await handAgentsOver(tx, actor, row.id, heirId)
    }
    if (role === row.role && active === row.active) return input
    requireAdmin(actor, 'change a role, or deactivate or reactivate a person')
    if (active) await requirePasskey(tx, actor, 'change a role, or reactivate a person')
    if (row.role === 'admin' && row.active) {
      await requireAnotherAdmin(tx, row)
      // Else an admin could come back through a link that they made beforehand.
      await withdrawInvitations(tx, actor, { createdById: row.id })
    }
    // On reactivation too, so that no earlier token, sign-in or link works again.
    if (active !== row.active) await endAccess(tx, actor, row)
    if (canAct(row) && !canAct({ role, active })) await stopAgents(tx, actor, row)
    if (row.active && !active) {
      await cutOff(tx, actor, row)
      await withdrawPasskeys(tx, actor, row.id)
    }
    if (canAct({ role, active })) return input
    for (const covered of await tx.db.person.findMany({ where: { standInId: row.id } }))
      await savePerson(tx, actor, covered, NOT_AWAY)
    return { ...input, ...NOT_AWAY, unconfirmed: active && row.unconfirmed }
  })
}

function tidy(topics: Topics | undefined): Topics | undefined {
  const trimmed = topics?.map(({ topic, description }) => ({ topic: topic.trim(), description: description.trim() }))
  return trimmed && [...new Map(trimmed.map((each) => [JSON.stringify(each), each])).values()]
}

/** The stand-in's scopes that `authority` still covers. Wider authority never adds to them. */
function stillLent(lent: string[], authority: string[]): string[] {
  const kept = lent.filter((scope) => authorityCovers(authority, scope))
  const narrowed = authority.filter((scope) => authorityCovers(lent, scope) && !authorityCovers(kept, scope))
  return [...kept, ...narrowed]
}

export function putProfile(
  ctx: Context,
  caller: PersonActor,
  id: string,
  input: Partial<Profile> & { expected?: Expected },
): Promise<Person> {
  return editPerson(ctx, caller, id, input.expected, async (tx, actor, row) => {
    const topics = { capabilities: tidy(input.capabilities), information: tidy(input.information) }
    if (!input.authority) return topics
    const authority = readAuthority(input.authority, 'authority')
    // A member may send back the whole profile that they read.
    if (isDeepStrictEqual(authority.toSorted(), row.authority.toSorted())) return topics
    requireAdmin(actor, 'change a person’s authority')
    if (authority.some((scope) => !authorityCovers(row.authority, scope)))
      await requirePasskey(tx, actor, 'widen a person’s authority')
    return { ...topics, authority, standInScopes: stillLent(row.standInScopes, authority) }
  })
}
