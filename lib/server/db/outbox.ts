import { nextTick } from 'node:process'
import type pg from 'pg'
import { Batch, type Reply, type Statement } from './batch.ts'

const ENDED = 'A statement was sent after its transaction had ended.'

/**
 * Gathers what is added before the process next waits into one batch. Nothing is sent until all before it has
 * succeeded, so no statement can run outside the transaction because its BEGIN failed.
 */
export class Outbox {
  /** Why the first batch to fail did so. */
  failure: unknown
  ended = false
  readonly #client: pg.PoolClient
  #timeoutMs: number | undefined
  #gathered: Statement[] | null = null
  #last: Promise<Reply[]> = Promise.resolve([])

  /** `firstReplyMs` limits the wait for the first batch alone. */
  constructor(client: pg.PoolClient, firstReplyMs: number | undefined) {
    this.#client = client
    this.#timeoutMs = firstReplyMs
  }

  /** Returns its place in its batch. */
  add(statement: Statement): number {
    if (this.ended) throw new Error(ENDED)
    if (!this.#gathered) {
      const statements: Statement[] = []
      this.#gathered = statements
      this.#last = this.#last.then(
        () => new Promise((resolve, reject) => nextTick(() => this.#send(statements, resolve, reject))),
      )
      this.#last.catch((error) => {
        this.failure = error
      })
    }
    return this.#gathered.push(statement) - 1
  }

  ask(statement: Statement): Promise<Reply> {
    const place = this.add(statement)
    return this.#last.then((replies) => replies[place] as Reply)
  }

  /** Sends a query of Prisma's, behind all that has been added. */
  async query(config: pg.QueryConfig): Promise<pg.QueryResult> {
    await this.#last
    if (this.ended) throw new Error(ENDED)
    return this.#client.query(config)
  }

  /** Takes nothing more, and resolves once nothing is under way. */
  async end(): Promise<void> {
    this.ended = true
    await this.#last.catch(() => {})
  }

  #send(statements: Statement[], resolve: (replies: Reply[]) => void, reject: (error: Error) => void): void {
    this.#gathered = null
    const batch: Batch = new Batch(statements, this.#timeoutMs, (error) =>
      error ? reject(error) : resolve(batch.replies),
    )
    this.#timeoutMs = undefined
    this.#client.query(batch)
  }
}
