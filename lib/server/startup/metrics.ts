import { timingSafeEqual } from 'node:crypto'
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client'
import { BeckonError } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import { problemResponse } from '../http/problems.ts'
import { hashSecret } from '../secrets.ts'
import { activeAt } from '../services/records/grant.ts'
import type { Exchange } from './exchanges.ts'
import type { Settings } from './settings.ts'
import { lastTimedBackupAt } from './upkeep.ts'

export interface Metrics {
  observe(exchange: Exchange): void
  countJobFailure(job: string): void
  respond(request: Request): Promise<Response>
}

/** Long polls are timed too, so the buckets reach past their limit. */
const SECONDS = [0.0025, 0.01, 0.025, 0.1, 0.25, 1, 5, 30, 125]

/** Each is a count over a partial index, so that a scrape stays cheap however long the history is. */
const COUNTS: Record<string, { help: string; sql: string }> = {
  beckon_pending_requests: {
    help: 'Requests that wait for a person.',
    sql: "SELECT count(*) FROM requests WHERE settled_at IS NULL AND expires_at > $1 AND kind <> 'turn'",
  },
  beckon_oldest_pending_request_age_seconds: {
    help: 'How long the oldest pending request has waited.',
    sql: "SELECT extract(epoch FROM $1 - min(created_at)) FROM requests WHERE settled_at IS NULL AND expires_at > $1::timestamptz AND kind <> 'turn'",
  },
  beckon_unsealed_audit_events: {
    help: 'Audit events that are not yet in the hash chain.',
    sql: 'SELECT count(*) FROM audit_events WHERE seq IS NULL AND at <= $1',
  },
}

function addStateGauges(registry: Registry, ctx: Context, dataDir: string): void {
  const { pool, embedded } = ctx.database
  const gauge = (name: string, help: string, read: () => Promise<number> | number): Gauge =>
    new Gauge({
      name,
      help,
      registers: [registry],
      async collect() {
        this.set(await read())
      },
    })
  // The scrape that matters most is the one while the database is down, so that is a value and no error.
  const ask = (sql: string, values: unknown[]): Promise<number> =>
    pool.query({ text: sql, values, rowMode: 'array' }).then(
      ({ rows }) => Number(rows[0]?.[0]),
      () => Number.NaN,
    )
  gauge('beckon_database_queue', 'Queries that wait for a database connection.', () => pool.waitingCount)
  gauge('beckon_database_up', '1 when the database answers.', async () => (await ask('SELECT 1', [])) || 0)
  for (const [name, { help, sql }] of Object.entries(COUNTS)) gauge(name, help, () => ask(sql, [ctx.now()]))
  gauge('beckon_active_grants', 'Grants that can still admit a call.', () =>
    ctx.db.grant.count({ where: activeAt(ctx.db, ctx.now()) }).catch(() => Number.NaN),
  )
  if (embedded)
    gauge(
      'beckon_last_backup_timestamp_seconds',
      'When the embedded database was last backed up.',
      async () => Number(await lastTimedBackupAt(dataDir)) / 1000,
    )
}

/** Null without a token, when nothing is measured and there is no `/metrics`. */
export function createMetrics(ctx: Context, { metricsToken, dataDir }: Settings): Metrics | null {
  if (!metricsToken) return null
  const registry = new Registry()
  const registers = [registry]
  collectDefaultMetrics({ register: registry })
  addStateGauges(registry, ctx, dataDir)
  const durations = new Histogram({
    name: 'beckon_http_request_duration_seconds',
    help: 'The time from a request to the end of its reply.',
    labelNames: ['method', 'route', 'status'],
    buckets: SECONDS,
    registers,
  })
  const failures = new Counter({
    name: 'beckon_job_failures_total',
    help: 'Runs of a background job that failed.',
    labelNames: ['name'],
    registers,
  })
  const digest = (secret: string): Buffer => Buffer.from(hashSecret(secret))
  return {
    observe: ({ method, route, status, ms }) => durations.observe({ method, route, status }, ms / 1000),
    countJobFailure: (name) => failures.inc({ name }),
    respond: async ({ headers }) => {
      const given = headers.get('authorization')?.replace(/^Bearer +/i, '') ?? ''
      if (!timingSafeEqual(digest(given), digest(metricsToken)))
        return problemResponse(
          new BeckonError('unauthenticated', 'Send BECKON_METRICS_TOKEN as "Authorization: Bearer TOKEN".'),
        )
      return new Response(await registry.metrics(), {
        headers: { 'content-type': registry.contentType, 'cache-control': 'no-store' },
      })
    },
  }
}
