import { join } from 'node:path'
import pino from 'pino'
import type { BuiltServer } from '../e2e/fixtures/server.ts'
import { closeContext, openContext } from '../lib/server/context.ts'
import { sealEvents } from '../lib/server/services/audit/seal.ts'

const BATCH = 50_000

/** Row `n` is `n` seconds older than the template, and its id sorts accordingly. */
const idOf = (prefix: string): string => `'${prefix}_0' || lpad(to_hex(2000000000 - n), 31, '0')`

const COPY_REQUESTS = `
  INSERT INTO requests SELECT copy.* FROM requests t, generate_series($2::int, $3::int) n,
  LATERAL (SELECT 'Which region should service ' || left(md5(n::text), 8) || ' use?' AS question) q,
  jsonb_populate_record(t, jsonb_build_object(
    'id', ${idOf('req')}, 'created_at', t.created_at - n * interval '1 second', 'search_text', lower(q.question),
    'body', jsonb_set(t.body::jsonb, '{question}', to_jsonb(q.question))::text)) copy
  WHERE t.id = $1`

const COPY_EVENTS = `
  INSERT INTO audit_events SELECT copy.* FROM audit_events t, generate_series($2::int, $3::int) n,
  LATERAL (SELECT ${idOf('evt')} AS id, ${idOf('req')} AS request_id) fresh,
  jsonb_populate_record(t, jsonb_build_object(
    'id', fresh.id, 'request_id', fresh.request_id, 'seq', null, 'hash', null,
    'body', replace(replace(t.body, t.id, fresh.id), t.request_id, fresh.request_id))) copy
  WHERE t.request_id = $1 AND t.type = 'request.settled'`

const INDEX_EVENTS = `
  INSERT INTO audit_search (seq, at, event_id, words, commits, receipt_ids)
  SELECT e.seq, e.at, e.id, coalesce(r.search_text, ''), '{}', '{}' FROM audit_events e
    LEFT JOIN requests r ON r.id = e.request_id AND e.type = 'request.settled'
  ON CONFLICT DO NOTHING`

/**
 * Gives a stopped server a long history: `rows` copies of one answered request and of its event, each with a
 * question of its own, chained by the real sealer. Through the API a million would take hours.
 */
export async function fillHistory(server: BuiltServer, templateId: string, rows: number): Promise<void> {
  const url = server.env.DATABASE_URL
  const ctx = await openContext({
    location: url ? { url } : { directory: join(server.dataDir, 'postgres') },
    migrationsDir: 'prisma/migrations',
    log: pino({ level: 'error' }),
    publicUrl: server.url,
    protectedPaths: [],
  })
  for (let first = 1; first <= rows; first += BATCH) {
    const span = [templateId, first, Math.min(rows, first + BATCH - 1)]
    await Promise.all([
      ctx.database.pool.query(COPY_REQUESTS, span),
      ctx.database.pool.query(COPY_EVENTS, span).then(() => sealEvents(ctx)),
    ])
  }
  await ctx.database.pool.query(INDEX_EVENTS)
  await ctx.database.pool.query('VACUUM ANALYZE')
  await ctx.database.pool.query('CHECKPOINT')
  await closeContext(ctx)
}
