import { setTimeout as sleep } from 'node:timers/promises'

/** Work that may still use the database. A call's work goes on after its caller has hung up. */
export class Underway {
  readonly #running = new Set<Promise<unknown>>()

  add(work: unknown): void {
    const done = (): boolean => this.#running.delete(tracked)
    const tracked = Promise.resolve(work).then(done, done)
    this.#running.add(tracked)
  }

  /** Resolves when all of it has ended, or after `limitMs`. */
  async ended(limitMs: number): Promise<void> {
    await Promise.race([Promise.all(this.#running), sleep(limitMs, undefined, { ref: false })])
  }
}
