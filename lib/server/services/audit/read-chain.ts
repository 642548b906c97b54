import { stringifyJson } from '../../../contract/json.ts'
import { eventLine, type Link, signedLine } from '../../../core/proof/chain.ts'
import { type EventText, withText } from '../../../core/proof/event-text.ts'
import { parseObject } from '../../../core/proof/trail-checker.ts'
import { Prisma } from '../../db/prisma/client.ts'
import type { Sql } from '../../db/sql.ts'
import { BATCH_ROWS, isErased, type StoredEvent, withinBudget } from './body.ts'

/** A damaged row still gives a line, which then fails to verify. */
function lineOf({ seq, hash, body, text }: Link & StoredEvent): string {
  if (text === null) return eventLine({ seq, hash }, body)
  const apart: Partial<EventText> = parseObject(text) ?? {}
  return stringifyJson({
    kind: 'event',
    seq,
    hash,
    ...withText(parseObject(body) ?? {}, apart),
    salt: apart.salt ?? null,
  })
}

/** The lines of the sealed events after `after` and up to `last`, with their checkpoints, a batch at a time. */
export async function* readChain(
  sql: Sql,
  after: number,
  last: number,
  onErased?: (seq: number) => void,
): AsyncGenerator<string[]> {
  for (let from = after; from < last; ) {
    const range = Prisma.sql`
      SELECT seq::float8, hash, body, text FROM audit_events e WHERE e.seq > ${from} AND e.seq <= ${Math.min(from + BATCH_ROWS, last)}`
    const events = await sql<Link & StoredEvent>`${withinBudget(range, Prisma.sql`seq`)}`
    for (const event of events) if (isErased(event)) onErased?.(event.seq)
    const to = events.at(-1)?.seq ?? Math.min(from + BATCH_ROWS, last)
    const checkpoints = await sql<Link & { jws: string }>`
      SELECT seq::float8, hash, jws FROM audit_checkpoints c WHERE c.seq > ${from} AND c.seq <= ${to}`
    yield [
      ...events.map((event) => ({ seq: event.seq, text: lineOf(event) })),
      ...checkpoints.map((each) => ({ seq: each.seq, text: signedLine('checkpoint', each, each.jws) })),
    ]
      .sort((a, b) => a.seq - b.seq)
      .map(({ text }) => text)
    from = to
  }
}
