import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import type { Logger } from 'pino'
import { openEmbedded } from './embedded/open.ts'
import { type RunTransaction, TRANSACTION_MS, transactions } from './pipeline.ts'
import { type Prisma, PrismaClient } from './prisma/client.ts'
import { guestAdapter } from './prisma-guest.ts'
import { checkServer } from './server-check.ts'
import { type Sql, sqlOn } from './sql.ts'
import { renewPlans, statementNames } from './statement-names.ts'

/** The client, or a transaction of it. */
export type Db = Prisma.TransactionClient

export interface Database {
  prisma: PrismaClient
  sql: Sql
  transaction: RunTransaction
  pool: pg.Pool
  embedded: boolean
  /** Throws unless the database answers, and has room to write. */
  check(): Promise<void>
  close(): Promise<void>
}

/** A Postgres server, or the embedded one in `directory`. */
export type DatabaseLocation = { url: string } | { directory: string }

const POOL_SIZE = 10
const TRANSACTION_LIMITS = { maxWait: TRANSACTION_MS, timeout: TRANSACTION_MS }
/** A lookup, or a transaction's first reads, take a millisecond. A server that is silent this long has hung. */
const FIRST_REPLY_MS = 10_000
/**
 * Whatever the server's defaults: Prisma's adapter sends and reads ISO times without a zone, and a read that follows
 * a lock must see what the lock's last holder committed.
 */
const SETTINGS =
  "SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET default_transaction_isolation = 'read committed'"
/** Or a statement that Beckon gave up on would keep its place among the server's connections. Windows lacks this. */
const NOTICE_HANG_UPS = "SET client_connection_check_interval = '1s'"

export async function openDatabase(location: DatabaseLocation, log: Logger): Promise<Database> {
  const { pool, engine } =
    'url' in location ? await openServer(location.url) : await openEmbedded(location.directory, log)
  // Without listeners, a connection that the server drops would end the process.
  pool.on('error', (error) => log.warn({ reason: error.message }, 'Lost an idle database connection.'))
  pool.on('connect', (client) => client.on('error', () => {}))
  renewPlans(pool)
  const adapter = guestAdapter(new PrismaPg(pool, { statementNameGenerator: statementNames() }))
  // The driver keeps track of what Prisma has prepared, and a batch of its own statements, so they share no name.
  const nameOf = statementNames('hot')
  const prisma = new PrismaClient({ adapter, transactionOptions: TRANSACTION_LIMITS })
  const firstReplyMs = engine ? undefined : FIRST_REPLY_MS
  const sql = sqlOn(pool, nameOf, firstReplyMs)
  return {
    prisma,
    sql,
    transaction: transactions(pool, prisma, nameOf, firstReplyMs),
    pool,
    embedded: engine !== null,
    check: async () => {
      await sql`SELECT 1`
      engine?.requireRoom()
    },
    close: async () => {
      await prisma.$disconnect()
      await pool.end()
      await engine?.close()
    },
  }
}

async function openServer(url: string): Promise<{ pool: pg.Pool; engine: null }> {
  await checkServer(url)
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'beckon',
    max: POOL_SIZE,
    connectionTimeoutMillis: 30_000,
    keepAlive: true,
    pipeline: true,
  })
  pool.on('connect', (client) => {
    // Without them the connection is unfit for use. The statement behind this one reports its loss.
    client.query(SETTINGS).catch(() => client.connection.stream.destroy())
    client.query(NOTICE_HANG_UPS).catch(() => {})
  })
  return { pool, engine: null }
}
