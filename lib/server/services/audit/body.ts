import type { EventBody } from '../../../contract/audit.ts'
import type { EventType } from '../../../contract/events.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Db } from '../../db/database.ts'
import { Prisma } from '../../db/prisma/client.ts'

/** A stored event is not checked as it is read: the trail must show whatever it holds. */
export const readBody = <T extends EventType>(row: { body: string }): EventBody<T> =>
  parseJson(row.body) as EventBody<T>

/** The newest events of these types, newest first. */
export async function findEvents<T extends EventType>(
  db: Db,
  types: T[],
  where: Prisma.AuditEventWhereInput,
  take?: number,
): Promise<EventBody<T>[]> {
  const rows = await db.auditEvent.findMany({
    where: { ...where, OR: types.map((type) => ({ type })) },
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    select: { body: true },
    take,
  })
  return rows.map(readBody<T>)
}

export const BATCH_ROWS = 1000
const BATCH_BYTES = 4 * 1024 * 1024

/** The first of `rows` whose bodies fit in a few megabytes, and at least one: an event can be large. */
export const withinBudget = (rows: Prisma.Sql, order: Prisma.Sql): Prisma.Sql => Prisma.sql`
  SELECT * FROM (
    SELECT *, (sum(octet_length(body)) OVER (ORDER BY ${order}) - octet_length(body))::int AS bytes_before FROM (${rows}) r
  ) sized WHERE bytes_before < ${BATCH_BYTES} ORDER BY ${order}`
