import { BeckonError } from '../contract/errors.ts'
import { cancelRequest, getRequest } from '../contract/request-operations.ts'
import type { BeckonRequest } from '../contract/requests.ts'
import type { Link, WaitOptions } from './link.ts'
import { parseAnswer, type Schema } from './schemas.ts'

/** Best effort: the caller is already leaving, and a request that stays behind grants nothing and expires. */
export async function withdraw(link: Link, id: string): Promise<void> {
  await link.call(cancelRequest, { params: { id } }).catch(() => undefined)
}

/** A request that has been sent. Its `id` is all that another process needs to take it up. */
export class Handle<R> {
  readonly id: string
  readonly #link: Link
  readonly #schema: Schema | undefined
  #known: BeckonRequest | undefined

  constructor(link: Link, id: string, schema?: Schema, known?: BeckonRequest) {
    this.id = id
    this.#link = link
    this.#schema = schema
    this.#known = known
  }

  /** The whole request as it stands now, or after waiting up to `waitSeconds` for it to be settled. */
  async read({ signal, waitSeconds = 0 }: WaitOptions = {}): Promise<BeckonRequest> {
    const link = this.#link
    const read = (wait: number): Promise<BeckonRequest> =>
      link.call(getRequest, { params: { id: this.id }, query: { wait }, signal }, wait)
    const first = (waitSeconds > 0 && this.#known) || (await link.retry(() => read(0), signal))
    this.#known = await link.poll(first, {
      read,
      isPending: ({ status }) => status === 'pending',
      expiresAt: Date.parse(first.expires_at),
      signal,
      waitSeconds,
    })
    return this.#known
  }

  /** Waits until the request is settled. Aborting stops the wait and leaves the request in the inbox. */
  async wait({ signal }: Pick<WaitOptions, 'signal'> = {}): Promise<R> {
    return this.#toReply(await this.read({ signal, waitSeconds: Infinity }))
  }

  /** The result, or null while the request is pending. */
  async check(options: WaitOptions = {}): Promise<R | null> {
    const request = await this.read(options)
    return request.status === 'pending' ? null : this.#toReply(request)
  }

  /** Withdraws the request. If it was settled first, that result is returned. */
  async cancel(): Promise<R> {
    try {
      return await this.#toReply(
        await this.#link.retry(() => this.#link.call(cancelRequest, { params: { id: this.id } })),
      )
    } catch (error) {
      if (error instanceof BeckonError && error.code === 'already_settled') return this.wait()
      throw error
    }
  }

  async #toReply({ id, url, status, result }: BeckonRequest): Promise<R> {
    const value = status === 'answered' ? await parseAnswer(this.#schema, result?.value) : (result?.value ?? null)
    return { ...result, id, url, status, value } as R
  }
}
