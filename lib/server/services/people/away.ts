import { DAY_MS } from '../../../contract/common.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { BodyOf } from '../../../contract/operation.ts'
import type { setAway as operation, Person } from '../../../contract/people.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { authorityCovers } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, SYSTEM } from '../actor.ts'
import { applyAuthorityChange } from '../grants/end.ts'
import { requirePasskey, requireTouch } from '../passkeys/require.ts'
import { transact } from '../transaction.ts'
import { lockPeople } from './lock.ts'
import { readAuthority } from './scopes.ts'
import { editPerson, NOT_AWAY } from './update.ts'

const MAX_AWAY_DAYS = 365

function readUntil(text: string, now: Date): Date {
  const until = new Date(text)
  if (until <= now) throw invalidField('until', 'Must be in the future.')
  if (until.getTime() - now.getTime() > MAX_AWAY_DAYS * DAY_MS)
    throw invalidField('until', `Must be within ${MAX_AWAY_DAYS} days. For longer, ask an admin to change authority.`)
  return until
}

export function setAway(
  ctx: Context,
  caller: PersonActor,
  id: string,
  input: BodyOf<typeof operation>,
): Promise<Person> {
  return editPerson(ctx, caller, id, input.expected, async (tx, actor, row) => {
    if (!canAct(row)) throw new BeckonError('conflict', `${row.name} approves nothing, so needs no stand-in.`)
    const awayUntil = readUntil(input.until, tx.now)
    const standIn = await tx.db.person.findUnique({ where: { id: input.stand_in_id } })
    if (!standIn || !canAct(standIn) || standIn.id === row.id)
      throw invalidField('stand_in_id', 'Must be another active member or admin.')
    // Their own authority only: what they hold as someone's stand-in cannot be passed on.
    const standInScopes = input.scopes ? readAuthority(input.scopes, 'scopes') : row.authority
    const beyond = standInScopes.filter((scope) => !authorityCovers(row.authority, scope))
    if (beyond.length > 0)
      throw new BeckonError('beyond_authority', `${row.name} does not hold ${beyond.join(', ')}, so cannot lend it.`)
    await (row.passkeyRequired ? requireTouch : requirePasskey)(tx, actor, 'name a stand-in')
    return { awayUntil, standInId: standIn.id, standInScopes }
  })
}

export function endAway(ctx: Context, caller: PersonActor, id: string): Promise<Person> {
  return editPerson(ctx, caller, id, undefined, async () => NOT_AWAY)
}

/** Ends the absences that have run out as an early return would, so requests come back. Returns when the next ends. */
export async function endAbsences(ctx: Context): Promise<Date | null> {
  const { awayUntil: first } = (await ctx.db.person.aggregate({ _min: { awayUntil: true } }))._min
  if (!first || first > ctx.now()) return first
  const where = { awayUntil: { lte: ctx.now() } }
  await transact(ctx, async (tx) => {
    await lockPeople(tx)
    for (const { id, name, awayUntil, standInId, standInScopes } of await tx.db.person.findMany({ where })) {
      await tx.db.person.update({ where: { id }, data: NOT_AWAY })
      const from = { until: awayUntil?.toISOString(), stand_in_id: standInId, scopes: standInScopes }
      const data = { name, changes: { away: { from, to: null } } }
      tx.audit({ type: 'person.updated', actor: SYSTEM, personId: id, data })
      tx.notify('person', id)
    }
    await applyAuthorityChange(tx)
  })
  return ctx.now()
}
