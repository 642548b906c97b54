import { setMaxListeners } from 'node:events'
import type { Logger } from 'pino'
import type { Topic } from '../contract/live.ts'
import { Bus } from './bus.ts'
import { type Database, type DatabaseLocation, openDatabase } from './db/database.ts'
import { migrate } from './db/migrate.ts'
import type { PrismaClient } from './db/prisma/client.ts'
import { type Relay, startRelay } from './db/relay.ts'
import type { Sql } from './db/sql.ts'
import { SilenceCheck } from './silence-check.ts'
import { Underway } from './underway.ts'

/** How long a shutdown waits for work that is under way. */
export const GRACE_MS = 2000

/** Says that a thing changed, or with a null id that any of its kind may have. */
export type Notify = (topic: Topic, id: string | null, agentId?: string) => void

export interface OidcSettings {
  /** With no final slash. */
  issuer: string
  clientId: string
  clientSecret: string
}

/** Everything that a service needs from the process. */
export interface Context {
  db: PrismaClient
  sql: Sql
  database: Database
  bus: Bus
  /** Signals every process at once. In a transaction, use `tx.notify`. */
  notify: Notify
  /** Null on the embedded database, which only one process can open. */
  relay: Relay | null
  log: Logger
  now(): Date
  silenceCheck: SilenceCheck
  /** Aborts when a shutdown begins: waiters return what they have, and jobs end. */
  stopping: AbortSignal
  stop(): void
  underway: Underway
  /** The address that people and agents use, with no final slash. */
  publicUrl: string
  /** What an agent may touch only with a person's approval of the exact call. */
  protectedPaths: string[]
  /** Where Slack's API is, if not at slack.com. */
  slackApiUrl?: string | undefined
  oidc?: OidcSettings | undefined
}

export interface ContextOptions extends Pick<Context, 'log' | 'publicUrl' | 'protectedPaths' | 'slackApiUrl' | 'oidc'> {
  location: DatabaseLocation
  migrationsDir: string
  beforeMigrating?: (database: Database) => Promise<void>
  now?: () => Date
}

/** Opens and migrates the database. */
export async function openContext(options: ContextOptions): Promise<Context> {
  const { location, log, publicUrl, protectedPaths, slackApiUrl, oidc, now = () => new Date() } = options
  const database = await openDatabase(location, log)
  try {
    await options.beforeMigrating?.(database)
    await migrate(database.pool, options.migrationsDir)
    const shutdown = new AbortController()
    setMaxListeners(0, shutdown.signal)
    const bus = new Bus(shutdown.signal)
    const relay = 'url' in location ? await startRelay(location.url, bus, log) : null
    const notify: Notify = (topic, id, agent_id) => {
      bus.emit({ topic, id, agent_id })
      relay?.send({ topic, id, agent_id })
    }
    const { prisma: db, sql } = database
    const state = { silenceCheck: new SilenceCheck(), underway: new Underway(), stopping: shutdown.signal }
    const stop = (): void => shutdown.abort()
    return {
      db,
      sql,
      database,
      bus,
      notify,
      relay,
      log,
      now,
      stop,
      publicUrl,
      protectedPaths,
      slackApiUrl,
      oidc,
      ...state,
    }
  } catch (error) {
    await database.close()
    throw error
  }
}

export async function closeContext(ctx: Context): Promise<void> {
  ctx.stop()
  await ctx.underway.ended(GRACE_MS)
  await ctx.relay?.close()
  await ctx.database.close()
}
