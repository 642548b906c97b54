// Events are indexed after they are sealed, and never as they are written, so that the gate does not pay for search.

import { setImmediate as letOthersRun } from 'node:timers/promises'
import { decodeJwt } from 'jose'
import type { EventBody } from '../../../contract/audit.ts'
import { BeckonError } from '../../../contract/errors.ts'
import { parseJson } from '../../../contract/json.ts'
import type { ReceiptClaims } from '../../../contract/receipts.ts'
import type { Context } from '../../context.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { containing, type Sql } from '../../db/sql.ts'
import { type Tx, transact } from '../transaction.ts'
import { readBody, type StoredEvent, withinBudget } from './body.ts'
import { lockTrail, sealEvents } from './seal.ts'
import { type Given, searchWords } from './search-words.ts'

const { sql, join } = Prisma

/** Few, since on the embedded database every call waits for a batch. */
const BATCH = 100
const LONGEST_WAIT_MS = 20_000

async function readProgress(run: Sql): Promise<{ indexed: number; sealed: number }> {
  const [found] = await run<{ indexed: number; sealed: number }>`
    SELECT (SELECT coalesce(max(seq), 0) FROM audit_search)::float8 AS indexed,
      (SELECT coalesce(max(seq), 0) FROM audit_events)::float8 AS sealed`
  return found ?? { indexed: 0, sealed: 0 }
}

/** The receipt that each event gave, by the event's id. One that only mentions another request's receipt gave none. */
async function findGiven({ db }: Tx, events: EventBody[]): Promise<Map<string, Given & { id: string }>> {
  const giving = events.flatMap(({ id, type, data, request_id }) =>
    (type === 'request.settled' || (type === 'grant.created' && !request_id)) && data.receipt_id
      ? [{ id, request_id, receiptId: data.receipt_id }]
      : [],
  )
  if (giving.length === 0) return new Map()
  const receipts = await db.receipt.findMany({ where: { id: { in: giving.map(({ receiptId }) => receiptId) } } })
  return new Map(
    giving.flatMap(({ id, request_id, receiptId }) => {
      const row = receipts.find((each) => each.id === receiptId && each.requestId === request_id)
      return row ? [[id, { ...decodeJwt<ReceiptClaims>(row.jws), shown: parseJson(row.shown ?? 'null') }]] : []
    }),
  )
}

/** Indexes the next sealed events, and returns how far the index then goes. */
async function indexBatch(tx: Tx): Promise<number> {
  await lockTrail(tx.sql)
  const { indexed, sealed } = await readProgress(tx.sql)
  const next = sql`SELECT seq::float8, body, text FROM audit_events e WHERE e.seq > ${indexed} ORDER BY e.seq LIMIT ${BATCH}`
  const stored = await tx.sql<StoredEvent & { seq: number }>`${withinBudget(next, sql`seq`)}`
  const events = stored.map((row) => ({ seq: row.seq, ...readBody(row) }))
  const given = await findGiven(tx, events)
  const rows = events.map((event) => {
    const { seq, at, id, agent_id, type, data, decision } = event
    const ran = type === 'call.finished' || (type === 'call.decided' && decision === 'allow')
    const receipt = given.get(id)
    const call_id = ran ? data.call_id : null
    return { seq, at, id, agent_id, call_id, receipt_id: receipt?.id, ...searchWords(event, receipt) }
  })
  await tx.sql`
    INSERT INTO audit_search (seq, at, event_id, words, commits, receipt_ids)
    SELECT seq, at, id, words, commits, CASE WHEN call_id IS NULL THEN array_remove(ARRAY[receipt_id], NULL) ELSE ARRAY(
      SELECT g.receipt_id FROM calls c JOIN grant_uses u ON u.call_row_id = c.id JOIN grants g ON g.id = u.grant_id
      WHERE c.agent_id = e.agent_id AND c.call_id = e.call_id AND g.receipt_id IS NOT NULL) END
    FROM json_to_recordset(${JSON.stringify(rows)}::json) AS e(
      seq bigint, at timestamptz, id text, agent_id text, call_id text, receipt_id text, words text, commits text[])`
  return stored.at(-1)?.seq ?? sealed
}

/** Indexes what is sealed by now, unless `until` comes first. Returns the share of it that is then in the index. */
export async function indexEvents(ctx: Context, until: number = Infinity): Promise<number> {
  let { indexed, sealed } = await readProgress(ctx.sql)
  while (indexed < sealed && !ctx.stopping.aborted && Date.now() < until) {
    indexed = await transact(ctx, indexBatch)
    await letOthersRun()
  }
  return indexed < sealed ? indexed / sealed : 1
}

/** Brings the index up to date, since a search that missed an event would say that it never happened. */
export async function readyToSearch(ctx: Context): Promise<void> {
  await sealEvents(ctx)
  const share = await indexEvents(ctx, Date.now() + LONGEST_WAIT_MS)
  if (share < 1)
    throw new BeckonError(
      'unavailable',
      `The trail is being indexed for search, and is ${Math.floor(share * 100)}% done. Try again in a minute.`,
    )
}

/** Whether the row `s` of `audit_search` has every word of `text`. */
export function holdsWords(text: string): Prisma.Sql {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean)
  return sql`(${join([sql`true`, ...words.map((word) => sql`s.words LIKE ${`%${containing(word).contains}%`}`)], ' AND ')})`
}

/** The query for the ids of the receipts that match, in what was approved or in a call that used them. */
export async function searchReceipts(
  ctx: Context,
  { q = '', commit = '' }: { q?: string | undefined; commit?: string | undefined },
): Promise<Prisma.Sql | undefined> {
  if (!q.trim() && !commit) return undefined
  await readyToSearch(ctx)
  const pushed = commit ? sql`EXISTS (SELECT FROM unnest(s.commits) id WHERE starts_with(id, ${commit}))` : sql`true`
  return sql`SELECT DISTINCT unnest(receipt_ids) FROM audit_search s WHERE ${holdsWords(`${q} ${commit}`)} AND ${pushed}`
}
