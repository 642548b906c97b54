import { NOT_A_CURSOR } from '../../../contract/common.ts'
import { invalidField } from '../../../contract/errors.ts'
import type { RequestFilter } from '../../../contract/request-operations.ts'
import type { Prisma, Request } from '../../db/prisma/client.ts'
import { readIdCursor, readTimeCursor, timeCursor } from '../paging.ts'

/** One range of one index. An `OR` of them would have Postgres read the index from its start. */
interface Stretch {
  where: Prisma.RequestWhereInput
  orderBy: Prisma.RequestOrderByWithRelationInput[]
}

interface Order {
  /** What follows the filter's cursor, to be read in turn until a page is full. */
  stretches(filter: RequestFilter, now: Date): Stretch[]
  cursorOf(row: Request): string
}

const newest: Order = {
  stretches: ({ cursor }) => [{ where: { id: { lt: readIdCursor(cursor) } }, orderBy: [{ id: 'desc' }] }],
  cursorOf: ({ id }) => id,
}

const triage: Order = {
  stretches({ cursor }) {
    const orderBy: Stretch['orderBy'] = [{ urgency: 'asc' }, { expiresAt: 'asc' }, { id: 'asc' }]
    if (cursor === undefined) return [{ where: {}, orderBy }]
    const [, rank, time, id] = /^(\d)\.(\d{1,14})\.(\w+)$/.exec(cursor) ?? []
    if (!id) throw invalidField('cursor', NOT_A_CURSOR)
    const [urgency, expiresAt] = [Number(rank), new Date(Number(time))]
    return [
      { where: { urgency, expiresAt: { gte: expiresAt }, NOT: { expiresAt, id: { lte: id } } }, orderBy },
      { where: { urgency: { gt: urgency } }, orderBy },
    ]
  },
  cursorOf: (row) => `${row.urgency}.${row.expiresAt.getTime()}.${row.id}`,
}

/** Those with no time of settling come first: they are pending, or have only just expired. Their cursor has the time 0. */
const settled: Order = {
  stretches({ cursor, status = 'pending' }, now) {
    const orderBy: Stretch['orderBy'] = [{ settledAt: 'desc' }, { id: 'desc' }]
    const { at, id } = readTimeCursor(cursor) ?? {}
    if (at?.getTime()) return [{ where: { settledAt: { lte: at }, NOT: { settledAt: at, id: { gte: id } } }, orderBy }]
    const expiresAt = status === 'pending' ? undefined : { lte: now }
    return [
      { where: { settledAt: null, expiresAt, id: { lt: id } }, orderBy },
      { where: { settledAt: { not: null } }, orderBy },
    ]
  },
  cursorOf: ({ id, settledAt }) => timeCursor({ id, at: settledAt ?? new Date(0) }),
}

export const ORDERS: Record<RequestFilter['order'], Order> = { newest, triage, settled }
