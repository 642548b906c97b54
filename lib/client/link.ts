import { BeckonError, ERRORS } from '../contract/errors.ts'
import type { Input, Operation, Output } from '../contract/operation.ts'
import { inTime } from './in-time.ts'
import { type Caller, type CallOptions, type Connection, createCaller } from './transport.ts'

/** One long poll. It stays under the 60 s after which many reverse proxies drop a quiet connection. */
const POLL_SECONDS = 50
/** How long Beckon has to reply, beyond any wait that was asked for. */
const REPLY_SECONDS = 15
const FIRST_PAUSE_MS = 100
const LONGEST_PAUSE_MS = 2000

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

const isPassing = (error: unknown): boolean => error instanceof BeckonError && ERRORS[error.code]?.retry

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

/** The way to one Beckon: single calls, calls that outlast an outage, and long polls. */
export class Link {
  readonly #call: Caller
  readonly #url: string
  readonly #retryMs: number

  constructor(connection: Connection, retrySeconds: number) {
    this.#call = inTime(createCaller(connection))
    this.#url = connection.url
    this.#retryMs = retrySeconds * 1000
  }

  /** One attempt. A server that takes the call and never replies counts as unreachable. */
  async call<O extends Operation>(operation: O, input: Input<O> & CallOptions, waitSeconds = 0): Promise<Output<O>> {
    const silence = AbortSignal.timeout(Math.ceil((waitSeconds + REPLY_SECONDS) * 1000))
    const signal = input.signal ? AbortSignal.any([input.signal, silence]) : silence
    try {
      return await this.#call(operation, { ...input, signal })
    } catch (cause) {
      input.signal?.throwIfAborted()
      if (silence.aborted) throw new BeckonError('unavailable', `Beckon at ${this.#url} does not reply.`, [], { cause })
      throw cause
    }
  }

  /** Repeats `attempt`, which must be safe to repeat, while Beckon is down: for the retry time, or until `until`. */
  async retry<T>(attempt: () => Promise<T>, signal?: AbortSignal, until?: number): Promise<T> {
    let giveUpAt = until
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      signal?.throwIfAborted()
      try {
        return await attempt()
      } catch (error) {
        giveUpAt ??= Date.now() + this.#retryMs
        if (!isPassing(error) || Date.now() >= giveUpAt) throw error
      }
      // Jitter keeps the agents that waited through a restart from all coming back at once.
      await pause(pauseMs * (0.5 + Math.random() / 2), signal)
    }
  }

  /** Reads again and again from a pending `first`, through any outage, until it is settled or the wait is over. */
  async poll<T>(first: T, { read, isPending, expiresAt, signal, waitSeconds = Infinity }: Poll<T>): Promise<T> {
    const stopAt = Date.now() + waitSeconds * 1000
    const next = (): Promise<T> => read(Math.min(POLL_SECONDS, Math.max(0, stopAt - Date.now()) / 1000))
    let latest = first
    while (isPending(latest) && Date.now() < stopAt) {
      const until = Math.min(stopAt, Math.max(expiresAt, Date.now()) + this.#retryMs)
      try {
        latest = await this.retry(next, signal, until)
      } catch (error) {
        if (!isPassing(error) || Date.now() < stopAt) throw error
      }
    }
    return latest
  }
}
