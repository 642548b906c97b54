/** Near a deadline its job runs twice a second. A longer gap means that Beckon was frozen or without its database. */
const STALL_MS = 1500

/** Silence approves a request only if this process would have heard an objection. */
export class SilenceCheck {
  #awakeSince = Infinity
  #notedAt = -Infinity
  readonly #deciding = new Set<readonly string[]>()

  /** Notes that the database has just answered. */
  noteAwake(now: Date): void {
    if (now.getTime() - this.#notedAt > STALL_MS) this.#awakeSince = now.getTime()
    this.#notedAt = now.getTime()
  }

  /** Whether it has been awake from the request's deadline until now, and no decision on it is under way. */
  heardNothing({ id, expiresAt }: { id: string; expiresAt: Date }, now: Date): boolean {
    const awake = this.#awakeSince <= expiresAt.getTime() && now.getTime() - this.#notedAt <= STALL_MS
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
