import type pg from 'pg'
import type { Statement } from './batch.ts'
import { Outbox } from './outbox.ts'
import type { Prisma, PrismaClient } from './prisma/client.ts'
import { guestClient } from './prisma-guest.ts'
import { type Sql, type SqlValue, toStatement } from './sql.ts'
import type { NameStatement } from './statement-names.ts'

/** How long a transaction may wait for a connection, and then take. The embedded database has one, so many may queue. */
export const TRANSACTION_MS = 60_000

/** One transaction. `sql` and `write` run in the order of their calls; a call of `db` is sent later, so await it. */
export interface Pipeline {
  db: Prisma.TransactionClient
  sql: Sql
  /** Sends a statement and goes on. Later statements see its effect, and its failure fails the transaction. */
  write(text: TemplateStringsArray, ...values: SqlValue[]): void
}

export type RunTransaction = <T>(work: (pipeline: Pipeline) => Promise<T>) => Promise<T>

const BEGIN: Statement = { name: 'begin', text: 'BEGIN', values: [] }
/**
 * A plain index scan marks the dead entries that it meets. A bitmap scan does not, so counting an agent's pending
 * requests would visit every one settled since the last vacuum.
 */
const PLAIN_SCANS: Statement = { name: 'plain_scans', text: 'SET LOCAL enable_bitmapscan = off', values: [] }
const COMMIT: Statement = { name: 'commit', text: 'COMMIT', values: [] }

/** BEGIN travels with the first reads and COMMIT with the last writes, so a usual transaction is two round trips. */
export function transactions(
  pool: pg.Pool,
  prisma: PrismaClient,
  nameOf: NameStatement,
  firstReplyMs?: number,
): RunTransaction {
  return async (work) => {
    const client = await pool.connect()
    // By then its caller has gone, and no grant must be spent on it. Hanging up also ends a wait for a frozen server.
    const overdue = setTimeout(() => client.connection.stream.destroy(), TRANSACTION_MS)
    const outbox = new Outbox(client, firstReplyMs)
    const { db, leave } = guestClient(prisma, outbox)
    const sql: Sql = async <Row>(text: TemplateStringsArray, ...values: SqlValue[]) =>
      (await outbox.ask(toStatement(text, values, nameOf))).rows as Row[]
    const write: Pipeline['write'] = (text, ...values) => void outbox.add(toStatement(text, values, nameOf))
    try {
      outbox.add(BEGIN)
      outbox.add(PLAIN_SCANS)
      const result = await work({ db, sql, write })
      const committing = outbox.ask(COMMIT)
      outbox.ended = true
      // After a failed statement Postgres takes COMMIT as ROLLBACK, and reports no error.
      if ((await committing).tag !== 'COMMIT') throw new Error('The commit was refused.')
      client.release()
      return result
    } catch (error) {
      await outbox.end()
      await client.query('ROLLBACK').then(() => client.release(), client.release)
      throw outbox.failure ?? error
    } finally {
      leave()
      clearTimeout(overdue)
    }
  }
}
