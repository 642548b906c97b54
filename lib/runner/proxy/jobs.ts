import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { JsonObject } from '../../contract/common.ts'
import { messageOf } from '../../contract/errors.ts'
import { objectOf } from '../../contract/json.ts'
import { digest } from '../../core/proof/digest.ts'
import type { Elicitations } from './elicitations.ts'
import { type RpcCall, type RpcReply, refusal } from './messages.ts'
import type { Conversation } from './rounds.ts'

/** How long a reply is kept for a client that does not come back for it. */
const KEEP_MS = 60 * 60_000

export type Work = (conversation: Conversation) => Promise<RpcReply>

/** One call of the server, which may take several requests of the client to see through. */
class Job implements Conversation {
  readonly stop = new AbortController()
  readonly signal = this.stop.signal
  begin: () => void = () => undefined
  /** Before this the job is at the gate, which keeps its own time and whose retries join there. */
  readonly begun = new Promise<void>((resolve) => {
    this.begin = resolve
  })
  /** What to tell the client next. */
  next: Promise<RpcReply>
  /** The `requestState` that the client was given, while it is gathering input. */
  state: string | undefined
  #tell: (reply: RpcReply) => void = () => undefined
  #resume: (responses: JsonObject) => void = () => undefined

  constructor(call: RpcCall, work: Work) {
    this.next = this.#expect()
    work(this)
      .catch((error) => refusal(call, messageOf(error)))
      .then((reply) => this.#tell(reply))
  }

  askClient(inputRequests: JsonObject): Promise<JsonObject> {
    this.state = randomUUID()
    const requests = Object.keys(inputRequests).length > 0 ? { inputRequests } : {}
    this.#tell({ result: { resultType: 'input_required', requestState: this.state, ...requests } })
    return new Promise((resolve, reject) => {
      this.#resume = resolve
      this.signal.onabort = () => reject(this.signal.reason)
    })
  }

  resume(responses: JsonObject): void {
    this.state = undefined
    this.next = this.#expect()
    this.#resume(responses)
  }

  #expect(): Promise<RpcReply> {
    return new Promise((resolve) => {
      this.#tell = resolve
    })
  }
}

const stillAsking = (pages: string[]): string =>
  `This call has started, and the server is waiting for a person's answer at ${pages.join(' and ')}. Do other work, then repeat it with exactly the same arguments. That picks up this call and does not run it twice.`

/**
 * Lets a call outlive the client's request. Clients give up after 60 s, so a call that waits for a person is set aside
 * before then, and its retry takes it up. So is one that needs the client's input, which then passes the gate only once.
 */
export class Jobs {
  readonly #elicitations: Elicitations
  readonly #waitMs: number
  /** Each job that is set aside, with the key that takes it up. */
  readonly #aside = new Map<Job, string>()

  constructor(elicitations: Elicitations, waitSeconds: number) {
    this.#elicitations = elicitations
    this.#waitMs = waitSeconds * 1000
  }

  /** The reply to one request of the client. `cancelled` ends the job that it waits on. */
  async serve(call: RpcCall, work: Work, cancelled: AbortSignal): Promise<RpcReply> {
    const { name, uri, arguments: args, requestState, inputResponses } = call.params
    const key = digest({ method: call.method, name, uri, args })
    const resumed = this.#take(`${key} ${requestState}`)
    resumed?.resume(objectOf(inputResponses))
    const job = resumed ?? this.#take(key) ?? new Job(call, work)
    cancelled.addEventListener('abort', () => job.stop.abort())

    const timer = new AbortController()
    const overdue = Promise.all([sleep(this.#waitMs, null, timer), job.begun]).then(() =>
      this.#elicitations.waiting(timer.signal),
    )
    const outcome = await Promise.race([job.next, overdue]).finally(() => timer.abort())
    if (Array.isArray(outcome)) {
      this.#setAside(job, key)
      return refusal(call, stillAsking(outcome))
    }
    if (job.state !== undefined) this.#setAside(job, `${key} ${job.state}`)
    return outcome
  }

  #take(key: string): Job | undefined {
    const job = [...this.#aside].find(([, its]) => its === key)?.[0]
    if (job) this.#aside.delete(job)
    return job
  }

  #setAside(job: Job, key: string): void {
    this.#aside.set(job, key)
    const drop = (): void => {
      if (this.#aside.get(job) !== key) return
      this.#aside.delete(job)
      job.stop.abort()
    }
    job.next.then(() => setTimeout(drop, KEEP_MS).unref())
  }
}
