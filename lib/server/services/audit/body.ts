import type { EventBody } from '../../../contract/audit.ts'
import { EVENT_TEXT, type EventType } from '../../../contract/events.ts'
import { parseJson } from '../../../contract/json.ts'
import { withText } from '../../../core/proof/event-text.ts'
import type { Db } from '../../db/database.ts'
import { Prisma } from '../../db/prisma/client.ts'

export interface StoredEvent {
  body: string
  text: string | null
}

/** Needs no parsing, since `v` is the last key of a canonical body. */
export const isErased = ({ body, text }: StoredEvent): boolean => text === null && body.endsWith('"v":2}')

/** A stored event is not checked as it is read: the trail must show whatever it holds. */
export function readBody<T extends EventType>(row: StoredEvent): EventBody<T> {
  const { text: stamp, ...body } = parseJson(row.body)
  if (row.text !== null) return withText(body, parseJson(row.text))
  if (!stamp) return body
  const blanks = Object.entries(EVENT_TEXT[body.type as EventType] ?? {}).filter(
    ([name, blank]) => blank !== undefined && stamp.fields.includes(name),
  )
  return { ...body, data: { ...body.data, ...Object.fromEntries(blanks) }, erased: true }
}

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
    select: { body: true, text: true },
    take,
  })
  return rows.map(readBody<T>)
}

export const BATCH_ROWS = 1000
const BATCH_BYTES = 4 * 1024 * 1024
const SIZE = Prisma.sql`(octet_length(body) + coalesce(octet_length(text), 0))`

/** The first of `rows` whose bodies fit in a few megabytes, and at least one: an event can be large. */
export const withinBudget = (rows: Prisma.Sql, order: Prisma.Sql): Prisma.Sql => Prisma.sql`
  SELECT * FROM (
    SELECT *, (sum(${SIZE}) OVER (ORDER BY ${order}) - ${SIZE})::int AS bytes_before FROM (${rows}) r
  ) sized WHERE bytes_before < ${BATCH_BYTES} ORDER BY ${order}`
