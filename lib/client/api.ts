import { BeckonError, ERRORS } from '../contract/errors.ts'
import type { Input, Operation, Output } from '../contract/operation.ts'
import { type Caller, type CallOptions, type Connection, createCaller, within } from './transport.ts'

// The hook loads this file and gate.ts on every tool call, so nothing that they import may build a schema.

const FIRST_PAUSE_MS = 100

export interface WaitOptions {
  signal?: AbortSignal | undefined
  /** Stop waiting after this long, and return what is still pending. By default the wait lasts until it is settled. */
  waitSeconds?: number | undefined
}

export interface Poll<T> extends WaitOptions {
  read(waitSeconds: number): Promise<T>
  isPending(value: T): boolean
  /** Until when, in epoch milliseconds, a person can still decide. */
  expiresAt: number
}

export const isTemporary = (error: unknown): boolean => error instanceof BeckonError && ERRORS[error.code]?.retry

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', done)
      resolve()
    }
    const timer = setTimeout(done, ms)
    signal?.addEventListener('abort', done)
  })
}

/** Repeats `attempt` while Beckon is down, until `pauseAfter` gives no pause. It is told how many it gave before. */
export async function repeat<T>(
  attempt: () => Promise<T>,
  pauseAfter: (pauses: number) => number | undefined,
  signal?: AbortSignal,
): Promise<T> {
  for (let pauses = 0; ; pauses++) {
    signal?.throwIfAborted()
    try {
      return await attempt()
    } catch (error) {
      const ms = isTemporary(error) ? pauseAfter(pauses) : undefined
      if (ms === undefined) throw error
      await pause(ms, signal)
    }
  }
}

/** The REST API of one Beckon: single calls, calls that outlast an outage, and long polls. */
export class Api {
  readonly connection: Connection
  /** One long poll. It stays under the 60 s after which many reverse proxies drop a quiet connection. */
  protected readonly pollSeconds: number = 50
  protected readonly longestPauseMs: number = 2000
  readonly #call: Caller
  readonly #retryMs: number

  constructor(connection: Connection, retrySeconds: number, call: Caller = createCaller(connection)) {
    this.connection = connection
    this.#call = call
    this.#retryMs = retrySeconds * 1000
  }

  /** How long Beckon has to reply, beyond any wait that was asked for. */
  protected replyMs(): number {
    return 15_000
  }

  /** One attempt. A server that takes the call and never replies counts as unreachable. */
  call<O extends Operation>(operation: O, input: Input<O> & CallOptions, waitSeconds = 0): Promise<Output<O>> {
    const [ms, problem] = [waitSeconds * 1000 + this.replyMs(), `Beckon at ${this.connection.url} does not reply.`]
    return within(ms, problem, input.signal, (signal) => this.#call(operation, { ...input, signal }))
  }

  /** A call that is safe to repeat, through an outage. */
  callAndRetry<O extends Operation>(operation: O, input: Input<O> & CallOptions): Promise<Output<O>> {
    return this.retry(() => this.call(operation, input), input.signal)
  }

  /** Repeats `attempt`, which must be safe to repeat, for the retry time after its first failure or after `from`. */
  retry<T>(attempt: () => Promise<T>, signal?: AbortSignal, from = 0, stopAt = Infinity): Promise<T> {
    let giveUpAt: number | undefined
    const pauseAfter = (pauses: number): number | undefined => {
      giveUpAt ??= Math.min(stopAt, Math.max(from, Date.now()) + this.#retryMs)
      if (Date.now() >= giveUpAt) return undefined
      // Jitter keeps the agents that waited through a restart from all coming back at once.
      return Math.min(FIRST_PAUSE_MS * 2 ** pauses, this.longestPauseMs) * (0.5 + Math.random() / 2)
    }
    return repeat(attempt, pauseAfter, signal)
  }

  /** Reads again and again from a pending `first`, through any outage, until it is settled or the wait is over. */
  async poll<T>(first: T, { read, isPending, expiresAt, signal, waitSeconds = Infinity }: Poll<T>): Promise<T> {
    const stopAt = Date.now() + waitSeconds * 1000
    const next = (): Promise<T> => read(Math.min(this.pollSeconds, Math.max(0, stopAt - Date.now()) / 1000))
    let latest = first
    while (isPending(latest) && Date.now() < stopAt) {
      try {
        latest = await this.retry(next, signal, expiresAt, stopAt)
      } catch (error) {
        if (!isTemporary(error) || Date.now() < stopAt) throw error
      }
    }
    return latest
  }
}
