import { BeckonError } from '../contract/errors.ts'
import { cancelRequest, getRequest } from '../contract/request-operations.ts'
import type { BeckonRequest } from '../contract/requests.ts'
import type { Api, WaitOptions } from './api.ts'
import { waitForRequest } from './requests.ts'
import { parseAnswer, type Schema } from './schemas.ts'

/** A request that has been sent. Its `id` is all that another process needs to take it up. */
export class Handle<R> {
  readonly id: string
  readonly #api: Api
  readonly #schema: Schema | undefined
  #known: BeckonRequest | undefined

  constructor(api: Api, id: string, schema?: Schema, known?: BeckonRequest) {
    this.id = id
    this.#api = api
    this.#schema = schema
    this.#known = known
  }

  /** The whole request as it stands now, or after waiting up to `waitSeconds` for it to be settled. */
  async read({ signal, waitSeconds = 0 }: WaitOptions = {}): Promise<BeckonRequest> {
    const known = waitSeconds > 0 && this.#known
    const first = known || (await this.#api.callAndRetry(getRequest, { params: { id: this.id }, signal }))
    this.#known = await waitForRequest(this.#api, first, { signal, waitSeconds })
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
      return await this.#toReply(await this.#api.callAndRetry(cancelRequest, { params: { id: this.id } }))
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
