import type pg from 'pg'
import type { Prisma, PrismaClient } from './prisma/client.ts'
import { guestClient } from './prisma-guest.ts'
import { type Connection, type Sql, type SqlValue, sqlOn } from './sql.ts'
import type { NameStatement } from './statement-names.ts'

/** How long a transaction may wait for a connection, and then take. The embedded database has one, so many may queue. */
export const TRANSACTION_MS = 60_000

/** One transaction. `sql` and `write` send at once and run in that order; a call of `db` is sent later, so await it. */
export interface Pipeline {
  db: Prisma.TransactionClient
  sql: Sql
  /** Sends a statement and goes on. Later statements see its effect, and its failure fails the transaction. */
  write(text: TemplateStringsArray, ...values: SqlValue[]): void
}

export type RunTransaction = <T>(work: (pipeline: Pipeline) => Promise<T>) => Promise<T>

/**
 * A plain index scan marks the dead entries that it meets. A bitmap scan does not, so counting an agent's pending
 * requests would visit every one settled since the last vacuum.
 */
const BEGIN = 'BEGIN; SET LOCAL enable_bitmapscan = off'

/** Gathers all that is sent before the process next waits into one packet, for as long as it `isOpen`. */
function gathering(client: pg.PoolClient, isOpen: () => boolean): Connection {
  const { stream } = client.connection
  const query = (config: pg.QueryConfig | string): Promise<pg.QueryResult> => {
    if (!isOpen()) return Promise.reject(new Error('A statement was sent after its transaction had ended.'))
    if (stream.writableCorked === 0) {
      stream.cork()
      process.nextTick(() => stream.uncork())
    }
    return client.query(config)
  }
  return { query: query as Connection['query'] }
}

/** BEGIN travels with the first reads and COMMIT with the last writes, so a usual transaction is two round trips. */
export function transactions(pool: pg.Pool, prisma: PrismaClient, nameOf: NameStatement): RunTransaction {
  return async (work) => {
    const client = await pool.connect()
    // By then its caller has gone, and no grant must be spent on it. Hanging up also ends a wait for a frozen server.
    const overdue = setTimeout(() => client.connection.stream.destroy(), TRANSACTION_MS)
    const unawaited: Promise<unknown>[] = []
    const failures: unknown[] = []
    let ended = false
    const connection = gathering(client, () => !ended && failures.length === 0)
    const sql = sqlOn(connection, nameOf)
    const { db, leave } = guestClient(prisma, connection)
    const send = (sent: Promise<unknown>): void => void unawaited.push(sent.catch((error) => failures.push(error)))
    const write: Pipeline['write'] = (text, ...values) => send(sql(text, ...values))
    try {
      send(connection.query(BEGIN))
      const result = await work({ db, sql, write }).finally(leave)
      const committing = connection.query('COMMIT')
      ended = true
      const [{ command }] = await Promise.all([committing, ...unawaited])
      // After a failed statement Postgres takes COMMIT as ROLLBACK, and reports no error.
      if (command !== 'COMMIT' || failures.length > 0) throw new Error('The commit was refused.')
      client.release()
      return result
    } catch (error) {
      ended = true
      await client.query('ROLLBACK').then(() => client.release(), client.release)
      throw failures[0] ?? error
    } finally {
      clearTimeout(overdue)
    }
  }
}
