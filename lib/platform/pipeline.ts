import type pg from 'pg'
import type { Prisma, PrismaClient } from './prisma/client.ts'
import { guestClient } from './prisma-guest.ts'
import { type Connection, type Sql, sqlOn } from './sql.ts'
import type { NameStatement } from './statement-names.ts'

/** One transaction, on which statements run in the order that they were sent, without waiting for each other. */
export interface Pipeline {
  db: Prisma.TransactionClient
  sql: Sql
  /** Sends a statement and goes on. Later statements see its effect, and its failure fails the transaction. */
  write(text: TemplateStringsArray, ...values: unknown[]): void
}

export type RunTransaction = <T>(work: (pipeline: Pipeline) => Promise<T>) => Promise<T>

/**
 * A plain index scan marks the dead entries that it meets. A bitmap scan does not, so counting an agent's pending
 * requests would visit every one settled since the last vacuum.
 */
const BEGIN = 'BEGIN; SET LOCAL enable_bitmapscan = off'

/** All that is sent before the process next waits leaves in one packet. */
function gathering(client: pg.PoolClient): Connection & { close(): void } {
  const { stream } = client.connection
  let closed = false
  const query = (config: pg.QueryConfig | string): Promise<pg.QueryResult> => {
    // By then the connection may be serving another transaction.
    if (closed) return Promise.reject(new Error('A statement was sent after its transaction had ended.'))
    if (stream.writableCorked === 0) {
      stream.cork()
      process.nextTick(() => stream.uncork())
    }
    return client.query(config)
  }
  const close = (): void => {
    closed = true
  }
  return { query: query as Connection['query'], close }
}

/** BEGIN travels with the first reads and COMMIT with the last writes, so a usual transaction is two round trips. */
export function transactions(pool: pg.Pool, prisma: PrismaClient, nameOf: NameStatement): RunTransaction {
  return async (work) => {
    const client = await pool.connect()
    const connection = gathering(client)
    const sql = sqlOn(connection, nameOf)
    const { db, leave } = guestClient(prisma, connection)
    const failures: unknown[] = []
    const send = (sent: Promise<unknown>): void => void sent.catch((error) => failures.push(error))
    const write: Pipeline['write'] = (text, ...values) => send(sql(text, ...values))
    try {
      send(connection.query(BEGIN))
      const result = await work({ db, sql, write }).finally(leave)
      const committed = connection.query('COMMIT')
      connection.close()
      // After a failed statement Postgres takes COMMIT as ROLLBACK, and reports no error.
      if ((await committed).command !== 'COMMIT' || failures.length > 0) throw new Error('The commit was refused.')
      client.release()
      return result
    } catch (error) {
      connection.close()
      await client.query('ROLLBACK').then(() => client.release(), client.release)
      throw failures[0] ?? error
    }
  }
}
