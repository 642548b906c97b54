import type { JsonObject } from '../../contract/common.ts'
import { objectOf } from '../../contract/json.ts'
import { sameProtocol } from './messages.ts'
import type { Upstream } from './upstream.ts'

/** A modern server announces a change only to a client that subscribed, so the list is also read again by age. */
const FRESH_MS = 30_000
const MAX_PAGES = 1000

/** The server's tools as it lists them. The proxy reads them itself, since a client need not list before it calls. */
export class Catalog {
  readonly #upstream: Upstream
  #tools = new Map<unknown, JsonObject>()
  #readAt = 0

  constructor(upstream: Upstream) {
    this.#upstream = upstream
  }

  forget(): void {
    this.#readAt = 0
  }

  /** The definition of the tool that `params` calls; empty for a tool that the server does not list. */
  async find(params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    if (Date.now() - this.#readAt > FRESH_MS || !this.#tools.has(params.name)) {
      this.#tools = await this.#read(sameProtocol(params), signal)
      this.#readAt = Date.now()
    }
    return this.#tools.get(params.name) ?? {}
  }

  async #read(params: JsonObject, signal: AbortSignal): Promise<Map<unknown, JsonObject>> {
    const tools = new Map<unknown, JsonObject>()
    let cursor: unknown
    for (let page = 0; page < MAX_PAGES; page++) {
      const asked = cursor
      const reply = await this.#upstream.request({ method: 'tools/list', params: { ...params, cursor } }, { signal })
      if ('error' in reply) throw new Error(`The server did not list its tools: ${reply.error.message}`)
      for (const tool of [reply.result.tools ?? []].flat().map(objectOf)) tools.set(tool.name, tool)
      cursor = reply.result.nextCursor
      // A cursor is opaque, so an empty one leads on too. One that leads back to its own page does not.
      if (typeof cursor !== 'string' || cursor === asked) return tools
    }
    throw new Error(`The server's list of tools runs past ${MAX_PAGES} pages.`)
  }
}
