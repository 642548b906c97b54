import { Api, type Poll, repeat } from '../../client/api.ts'
import { endSession } from '../../client/routes.ts'
import type { CallOptions, Connection } from '../../client/transport.ts'
import { BeckonError } from '../../contract/errors.ts'
import type { Input, Operation, Output } from '../../contract/operation.ts'
import { wake } from '../local/start.ts'
import { byNodeHttp } from '../transport.ts'

/** How long Beckon has to reply. The first time, this counts from the start of the process, to stay under five seconds. */
const REPLY_MS = 4000
/** What is left after however slow a start, so that a busy machine is not taken for a server that is down. */
const LEAST_REPLY_MS = 1000
/** A server that has only just started has its first work still to do. */
const WOKEN_REPLY_MS = 15_000
/** Between the tries of a report. The runner waits for the hook, and gives it three seconds at a session's end. */
const REPORT_PAUSES_MS = [50, 200, 750]
/** How long a wait outlives the server, so that a restart costs nobody their approval. */
const OUTAGE_SECONDS = 20

/** Times are in epoch milliseconds. */
export interface HookConnection extends Connection {
  /** When Beckon's first reply is due. */
  firstDueAt?: number
  /** When to stop waiting for a person. */
  deadline: number
}

/** When this process began, in epoch milliseconds. The runner's clock has run since then. */
export const startedAt = (): number => Date.now() - process.uptime() * 1000

export const firstDueAt = (): number => startedAt() + REPLY_MS

export const timeUntil = (dueAt: number): number => Math.max(LEAST_REPLY_MS, dueAt - Date.now())

/** A model passes a hook's error on to its user, who has no other sign of what went wrong. */
function explained(error: unknown, url: string): unknown {
  if (!(error instanceof BeckonError) || error.code === 'unreadable') return error
  const { code, message } = error
  const cause = error.cause as NodeJS.ErrnoException | undefined
  if (cause?.name === 'SyntaxError') return new Error(`${url} answered, and not as Beckon does. Check the address.`)
  const why = cause ? ` (${cause.code ?? cause.message}).` : `. ${message}`
  if (code === 'unavailable') return new BeckonError(code, `Beckon cannot be reached at ${url}${why}`)
  // A new key would not help an agent that is stopped, and Beckon says what would.
  if (code !== 'unauthenticated' || /\bstopped\b/.test(message)) return new Error(`Beckon refused: ${message}`)
  return new Error(`Beckon at ${url} does not accept this agent's key. Run "beckon connect" again.`)
}

/** The client's `Api`, held to the time that a runner gives its hook. */
export class HookApi extends Api {
  protected override readonly pollSeconds = 25
  protected override readonly longestPauseMs = 250
  declare readonly connection: HookConnection
  #dueAt: number | undefined
  #hasWoken = false

  constructor(connection: HookConnection) {
    super({ transport: byNodeHttp(), ...connection }, OUTAGE_SECONDS)
    this.#dueAt = connection.firstDueAt
  }

  protected override replyMs(): number {
    if (this.#hasWoken) return WOKEN_REPLY_MS
    return this.#dueAt === undefined ? REPLY_MS : timeUntil(this.#dueAt)
  }

  override async call<O extends Operation>(operation: O, input: Input<O> & CallOptions, wait = 0): Promise<Output<O>> {
    const { url } = this.connection
    const send = (): Promise<Output<O>> => super.call(operation, input, wait)
    const afterWaking = async (error: BeckonError): Promise<Output<O>> => {
      // A session's end is given three seconds, and is no reason to start anything.
      const mayWake = error.code === 'unavailable' && !this.#hasWoken && operation.path !== endSession.path
      if (!mayWake || !(await wake(url, error.cause))) throw error
      this.#hasWoken = true
      return send()
    }
    const reply = await send()
      .catch(afterWaking)
      .catch((error) => Promise.reject(explained(error, url)))
    this.#dueAt = undefined
    return reply
  }

  override poll<T>(first: T, poll: Poll<T>): Promise<T> {
    return super.poll(first, { ...poll, expiresAt: 0, waitSeconds: (this.connection.deadline - Date.now()) / 1000 })
  }

  /**
   * Tells Beckon something that it counts only once. All the tries share the time of one reply. A report that is lost is
   * only mentioned, since the hook may still have something to tell the model.
   */
  async report<O extends Operation>(operation: O, input: Input<O> & CallOptions): Promise<void> {
    const dueAt = this.#dueAt ?? Date.now() + REPLY_MS
    this.#dueAt = dueAt
    const pauseAfter = (pauses: number): number | undefined =>
      REPORT_PAUSES_MS.filter((ms) => Date.now() + ms < dueAt)[pauses]
    await repeat(() => this.call(operation, input), pauseAfter).catch(({ message }: Error) =>
      console.error(`beckon: This was not recorded. ${message}`),
    )
  }
}
