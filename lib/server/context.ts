import type { Logger } from 'pino'
import { Bus } from './bus.ts'
import { type Database, type DatabaseLocation, openDatabase } from './db/database.ts'
import { migrate } from './db/migrate.ts'
import type { PrismaClient } from './db/prisma/client.ts'
import { type Relay, startRelay } from './db/relay.ts'
import type { Sql } from './db/sql.ts'
import { Vigil } from './vigil.ts'

/** Everything that a service needs from the process. */
export interface Context {
  db: PrismaClient
  sql: Sql
  database: Database
  bus: Bus
  /** Null on the embedded database, which only one process can open. */
  relay: Relay | null
  log: Logger
  now(): Date
  vigil: Vigil
  /** The address that people and agents use, with no final slash. */
  publicUrl: string
  /** What an agent may touch only with a person's approval of the exact call. */
  protectedPaths: string[]
}

export interface ContextOptions extends Pick<Context, 'log' | 'publicUrl' | 'protectedPaths'> {
  location: DatabaseLocation
  migrationsDir: string
  beforeMigrating?: (database: Database) => Promise<void>
  now?: () => Date
}

/** Opens and migrates the database. */
export async function openContext(options: ContextOptions): Promise<Context> {
  const { location, log, publicUrl, protectedPaths, now = () => new Date() } = options
  const database = await openDatabase(location, log)
  try {
    await options.beforeMigrating?.(database)
    await migrate(database.pool, options.migrationsDir)
    const bus = new Bus()
    const relay = 'url' in location ? await startRelay(location.url, bus, log) : null
    const { prisma: db, sql } = database
    return { db, sql, database, bus, relay, log, now, vigil: new Vigil(), publicUrl, protectedPaths }
  } catch (error) {
    await database.close()
    throw error
  }
}

export async function closeContext(ctx: Context): Promise<void> {
  ctx.bus.close()
  await ctx.relay?.close()
  await ctx.database.close()
}
