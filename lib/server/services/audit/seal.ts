import { type CheckpointClaims, GENESIS, type Link, MAX_SPAN, markOf, nextLink } from '../../../core/proof/chain.ts'
import { sign } from '../../../core/proof/signature.ts'
import type { Context } from '../../context.ts'
import type { Sql } from '../../db/sql.ts'
import { currentKey } from '../signing-keys.ts'
import { type Tx, transact } from '../transaction.ts'

const TRAIL_LOCK = 72707370

/** Taken to seal, index or erase stored events. Nothing that only records an event ever waits for it. */
export const lockTrail = (sql: Sql): Promise<unknown> => sql`SELECT pg_advisory_xact_lock(${TRAIL_LOCK})`

/** The end of the chain. It is the later of the last event and checkpoint, so a removed one leaves a visible gap. */
export async function readHead(sql: Sql): Promise<Link> {
  const [head] = await sql<Link>`
    (SELECT seq::float8, hash, 1 AS rank FROM audit_checkpoints c ORDER BY c.seq DESC LIMIT 1)
    UNION ALL
    (SELECT seq::float8, hash, 2 FROM audit_events e WHERE e.seq IS NOT NULL ORDER BY e.seq DESC LIMIT 1)
    ORDER BY seq DESC, rank LIMIT 1`
  return head ? { seq: head.seq, hash: head.hash } : GENESIS
}

/** Chains one span of events and signs it, in one commit. Returns how many there were. */
async function sealSpan({ db, sql, now }: Tx, until: Date): Promise<number> {
  await lockTrail(sql)
  const events = await sql<{ id: string; hash: string }>`
    SELECT id, encode(sha256(convert_to(body, 'UTF8')), 'hex') AS hash
    FROM (SELECT * FROM audit_events WHERE seq IS NULL AND at <= ${until} ORDER BY at, id LIMIT ${MAX_SPAN}) span
    ORDER BY at, id`
  if (events.length === 0) return 0
  let head = await readHead(sql)
  const links = events.map(({ id, hash }) => {
    head = nextLink(head, hash)
    return { id, ...head }
  })
  const claims: CheckpointClaims = { v: 1, ...head, at: now.toISOString(), marks: links.map(markOf) }
  const jws = await sign('checkpoint', claims, await currentKey(db, now))
  await sql`
    WITH checkpoint AS (INSERT INTO audit_checkpoints (seq, hash, jws) VALUES (${head.seq}, ${head.hash}, ${jws}))
    UPDATE audit_events e SET seq = link.seq, hash = link.hash
    FROM json_to_recordset(${JSON.stringify(links)}::json) AS link(id text, seq bigint, hash text)
    WHERE e.id = link.id AND e.id = ANY(${links.map(({ id }) => id)}::text[])`
  return events.length
}

/** Chains every event that has committed by now. Returns false if a shutdown stopped it first. */
export async function sealEvents(ctx: Context): Promise<boolean> {
  // A fixed goal, so that this ends however fast new events arrive.
  const [newest] = await ctx.sql<{ at: Date }>`
    SELECT at FROM audit_events WHERE seq IS NULL ORDER BY at DESC LIMIT 1`
  if (!newest) return true
  while ((await transact(ctx, (tx) => sealSpan(tx, newest.at))) === MAX_SPAN) if (ctx.stopping.aborted) return false
  return true
}
