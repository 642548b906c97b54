import { Prisma } from '../../db/prisma/client.ts'

export const BATCH_ROWS = 1000
const BATCH_BYTES = 4 * 1024 * 1024

/** The first of `rows` whose bodies fit in a few megabytes, and at least one: an event can be large. */
export const withinBudget = (rows: Prisma.Sql, order: Prisma.Sql): Prisma.Sql => Prisma.sql`
  SELECT * FROM (
    SELECT *, (sum(octet_length(body)) OVER (ORDER BY ${order}) - octet_length(body))::int AS bytes_before FROM (${rows}) r
  ) sized WHERE bytes_before < ${BATCH_BYTES} ORDER BY ${order}`
