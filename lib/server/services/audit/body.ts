import type { EventBody } from '../../../contract/audit.ts'
import type { EventType } from '../../../contract/events.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Db } from '../../db/database.ts'
import type { Prisma } from '../../db/prisma/client.ts'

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
