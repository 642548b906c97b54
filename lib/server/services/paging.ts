import { NOT_A_CURSOR, type Page } from '../../contract/common.ts'
import { invalidField } from '../../contract/errors.ts'
import { isId } from '../ids.ts'

export interface PageQuery {
  limit: number
  cursor?: string | undefined
}

/** A place in a list that is ordered by time, and by id within one millisecond. */
export interface Position {
  at: Date
  id: string
}

/** Any text compares with an id, so an unchecked cursor would silently give the wrong page. */
export function readIdCursor(cursor: string | undefined): string | undefined {
  if (cursor !== undefined && !isId(cursor)) throw invalidField('cursor', NOT_A_CURSOR)
  return cursor
}

export const timeCursor = ({ at, id }: Position): string => `${at.getTime()}.${id}`

export function readTimeCursor(cursor: string | undefined): Position | undefined {
  if (cursor === undefined) return undefined
  const [, time, id = ''] = /^(\d{1,13})\.(.+)$/.exec(cursor) ?? []
  if (!isId(id)) throw invalidField('cursor', NOT_A_CURSOR)
  return { at: new Date(Number(time)), id }
}

/** Prisma arguments for one page, newest first. It takes one row more, to learn whether another page follows. */
export function newestFirst({ limit, cursor }: PageQuery): {
  after: { id?: { lt: string } }
  page: { orderBy: { id: 'desc' }; take: number }
} {
  const id = readIdCursor(cursor)
  return { after: id ? { id: { lt: id } } : {}, page: { orderBy: { id: 'desc' }, take: limit + 1 } }
}

export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  limit: number,
  present: (row: Row) => Item,
  cursorOf: (row: Row) => string = (row) => row.id,
): Page<Item> {
  const kept = rows.slice(0, limit)
  const last = kept.at(-1)
  return { items: kept.map(present), next_cursor: last && rows.length > limit ? cursorOf(last) : null }
}
