import type { Page } from '../contract/common.ts'

export interface PageQuery {
  limit: number
  cursor?: string | undefined
}

/** Prisma arguments for one page, newest first. It takes one row more, to learn whether another page follows. */
export function newestFirst({ limit, cursor }: PageQuery): {
  after: { id?: { lt: string } }
  page: { orderBy: { id: 'desc' }; take: number }
} {
  return { after: cursor ? { id: { lt: cursor } } : {}, page: { orderBy: { id: 'desc' }, take: limit + 1 } }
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
