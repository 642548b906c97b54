/** The timer looks twice a second. After a longer gap than this, Beckon was frozen, stalled or without its database. */
const STALL_MS = 1500

/** What one process knows of its own attention. Silence means consent only where an objection would have been heard. */
export class Vigil {
  #since = Infinity
  #lookedAt = -Infinity
  readonly #deciding = new Set<readonly string[]>()

  /** Notes that the timer has just heard from the database. */
  look(now: Date): void {
    if (now.getTime() - this.#lookedAt > STALL_MS) this.#since = now.getTime()
    this.#lookedAt = now.getTime()
  }

  /** Whether it has been listening from the request's deadline until now, and no decision on it is under way. */
  heardNothing({ id, expiresAt }: { id: string; expiresAt: Date }, now: Date): boolean {
    const awake = this.#since <= expiresAt.getTime() && now.getTime() - this.#lookedAt <= STALL_MS
    return awake && ![...this.#deciding].some((ids) => ids.includes(id))
  }

  async whileDeciding<T>(ids: readonly string[], work: () => Promise<T>): Promise<T> {
    this.#deciding.add(ids)
    try {
      return await work()
    } finally {
      this.#deciding.delete(ids)
    }
  }
}
