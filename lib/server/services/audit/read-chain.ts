import { eventLine, type Link, signedLine } from '../../../core/proof/chain.ts'
import { Prisma } from '../../db/prisma/client.ts'
import type { Sql } from '../../db/sql.ts'
import { BATCH_ROWS, withinBudget } from './body.ts'

/** The lines of the sealed events after `after` and up to `last`, with their checkpoints, a batch at a time. */
export async function* readChain(sql: Sql, after: number, last: number): AsyncGenerator<string[]> {
  for (let from = after; from < last; ) {
    const range = Prisma.sql`
      SELECT seq::float8, hash, body FROM audit_events e WHERE e.seq > ${from} AND e.seq <= ${Math.min(from + BATCH_ROWS, last)}`
    const events = await sql<Link & { body: string }>`${withinBudget(range, Prisma.sql`seq`)}`
    const to = events.at(-1)?.seq ?? Math.min(from + BATCH_ROWS, last)
    const checkpoints = await sql<Link & { jws: string }>`
      SELECT seq::float8, hash, jws FROM audit_checkpoints c WHERE c.seq > ${from} AND c.seq <= ${to}`
    yield [
      ...events.map((event) => ({ seq: event.seq, text: eventLine(event, event.body) })),
      ...checkpoints.map((each) => ({ seq: each.seq, text: signedLine('checkpoint', each, each.jws) })),
    ]
      .sort((a, b) => a.seq - b.seq)
      .map(({ text }) => text)
    from = to
  }
}
