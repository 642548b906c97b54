import type pg from 'pg'
import type { Prisma } from './prisma/client.ts'
import { type PrismaLoan, prismaLender } from './prisma-loans.ts'
import { ENDED, prepared, type Query, type Sql, type SqlValue, sqlOn } from './sql.ts'

/** How long a transaction may wait for a connection, and then take. The embedded database has one, so many may queue. */
export const TRANSACTION_MS = 60_000

/** `sql` and `write` run in the order of their calls. A call of `db` is sent later, so await it. */
export interface Transaction {
  readonly db: Prisma.TransactionClient
  sql: Sql
  /** Sends a prepared statement and goes on. Later statements see its effect, and its failure fails the transaction. */
  write(text: TemplateStringsArray, ...values: SqlValue[]): void
}

export type RunTransaction = <T>(work: (tx: Transaction) => Promise<T>) => Promise<T>

/**
 * A plain index scan marks the dead entries that it meets. A bitmap scan does not, so counting an agent's pending
 * requests would visit every one settled since the last vacuum.
 */
const BEGIN = 'BEGIN; SET LOCAL enable_bitmapscan = off'

/** Statements that are sent before the process next waits share one packet. */
function sendTogether(client: pg.PoolClient, config: pg.QueryConfig): Promise<pg.QueryResult> {
  const { stream } = client.connection
  stream.cork()
  process.nextTick(() => stream.uncork())
  return client.query(config)
}

/** The pool is in the driver's pipeline mode, so a statement is sent without waiting for the one before it. */
export function transactions(pool: pg.Pool, timeoutMs: number | undefined): RunTransaction {
  const lendPrisma = prismaLender()
  return async (work) => {
    const client = await pool.connect()
    // By then its caller has gone, and no grant must be spent on it. Hanging up also ends a wait for a frozen server.
    const overdue = setTimeout(() => client.connection.stream.destroy(), TRANSACTION_MS)
    let open = true
    let loan: PrismaLoan | undefined
    /** Every statement after it fails too, and says only that the transaction is aborted. */
    let firstFailure: unknown
    const query: Query = (config) => {
      if (!open) throw new Error(ENDED)
      return sendTogether(client, config)
    }
    const send: Query = (config) => {
      const sent = query(config)
      sent.catch((error) => (firstFailure ??= error))
      return sent
    }
    try {
      await query({ text: BEGIN, query_timeout: timeoutMs })
      const result = await work({
        // The busiest transactions never use it.
        get db() {
          loan ??= lendPrisma(query)
          return loan.db
        },
        sql: sqlOn(send, timeoutMs),
        write: (text, ...values) => void send(prepared(text, values)),
      })
      const committing = query({ text: 'COMMIT' })
      open = false
      // After a failed statement Postgres takes COMMIT as ROLLBACK, and reports no error.
      if ((await committing).command !== 'COMMIT') throw new Error('The commit was refused.')
      client.release()
      return result
    } catch (error) {
      open = false
      await client.query('ROLLBACK').then(() => client.release(), client.release)
      throw firstFailure ?? error
    } finally {
      loan?.end()
      clearTimeout(overdue)
    }
  }
}
