import type { Page } from '../../../contract/common.ts'
import { BeckonError, notFound } from '../../../contract/errors.ts'
import type { Person, Topics } from '../../../contract/people.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import type { PersonActor } from '../actor.ts'
import { type PageQuery, readIdCursor, toPage } from '../paging.ts'

export function presentPerson(row: PersonRow, now: Date): Person {
  const { id, name, email, active, unconfirmed, authority, awayUntil, standInId } = row
  return {
    id,
    name,
    email,
    role: row.role,
    active,
    unconfirmed,
    capabilities: row.capabilities as Topics,
    information: row.information as Topics,
    authority,
    away:
      awayUntil && standInId && awayUntil > now
        ? { until: awayUntil.toISOString(), stand_in_id: standInId, scopes: row.standInScopes }
        : null,
    created_at: row.createdAt.toISOString(),
  }
}

/** `me` works as an id. */
export async function loadPerson(db: Db, actor: PersonActor, id: string): Promise<PersonRow> {
  const row = await db.person.findUnique({ where: { id: id === 'me' ? actor.id : id } })
  if (!row) throw notFound('person', id)
  return row
}

export async function loadPersonByEmail(db: Db, email: string): Promise<PersonRow> {
  const row = await db.person.findUnique({ where: { email } })
  if (!row) throw new BeckonError('not_found', `Nobody here has the address ${email}. Check its spelling.`)
  return row
}

export async function getPerson(ctx: Context, actor: PersonActor, id: string): Promise<Person> {
  return presentPerson(await loadPerson(ctx.db, actor, id), ctx.now())
}

/** In the order in which they joined. */
export async function listPeople(ctx: Context, { limit, cursor }: PageQuery): Promise<Page<Person>> {
  const where = { id: { gt: readIdCursor(cursor) } }
  const rows = await ctx.db.person.findMany({ where, orderBy: { id: 'asc' }, take: limit + 1 })
  return toPage(rows, limit, (row) => presentPerson(row, ctx.now()))
}
