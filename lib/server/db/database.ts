import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import type { Logger } from 'pino'
import { openEmbedded } from './embedded/open.ts'
import { type Prisma, PrismaClient } from './prisma/client.ts'
import { checkServer } from './server-check.ts'
import { type Sql, sqlOn } from './sql.ts'
import { type RunTransaction, TRANSACTION_MS, transactions } from './transaction.ts'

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
/** BEGIN, or a prepared statement, takes a millisecond. A server that is silent this long has hung. */
const HUNG_MS = 10_000
/** Planning everything again takes a few milliseconds, which this many uses make small. */
const USES_OF_A_PLAN = 250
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
  const prisma = new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions: TRANSACTION_LIMITS })
  const timeoutMs = engine ? undefined : HUNG_MS
  const sql = sqlOn((config) => pool.query(config), timeoutMs)
  return {
    prisma,
    sql,
    transaction: transactions(pool, timeoutMs),
    pool,
    embedded: engine !== null,
    check: async () => {
      await sql.prepared`SELECT 1`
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

/** A plan made for a small table reads all of it, and a burst outgrows that long before the next vacuum drops it. */
function renewPlans(pool: pg.Pool): void {
  const uses = new WeakMap<pg.PoolClient, number>()
  pool.on('acquire', (client) => {
    const count = (uses.get(client) ?? 0) + 1
    uses.set(client, count)
    // If the connection is lost, the statement behind this one says so.
    if (count % USES_OF_A_PLAN === 0) client.query('DISCARD PLANS').catch(() => {})
  })
}
