import type { JSONRPCMessage, JSONRPCRequest, RequestId, Transport } from '@modelcontextprotocol/client'
import type { Beckon } from '../../client/index.ts'
import { messageOf } from '../../contract/errors.ts'
import { Catalog } from './catalog.ts'
import { ELICIT, Elicitations } from './elicitations.ts'
import { gatedCall, type ProxyContext } from './gated-call.ts'
import { Jobs } from './jobs.ts'
import { CANCELLED, isModern, type RpcReply, response, rpcError, withElicitation } from './messages.ts'
import { converse } from './rounds.ts'
import type { Upstream } from './upstream.ts'

/** Besides a tool call, the modern requests that a server may interrupt with an elicitation. */
const MAY_ELICIT = ['prompts/get', 'resources/read']

export interface RelayOptions {
  beckon: Beckon
  client: Transport
  upstream: Upstream
  /** The name that the operator gave the server. What a server calls itself is never a reason to trust it. */
  serverName: string | undefined
  waitSeconds: number
  warn(message: string): void
}

/** The requests from one side that the proxy is answering. A cancelled one gets no response. */
class InFlight {
  readonly #controllers = new Map<unknown, AbortController>()
  readonly #respond: (message: JSONRPCMessage) => void

  constructor(respond: (message: JSONRPCMessage) => void) {
    this.#respond = respond
  }

  async answer(id: RequestId, work: (signal: AbortSignal) => Promise<RpcReply>): Promise<void> {
    const controller = new AbortController()
    this.#controllers.set(id, controller)
    const reply = await work(controller.signal).catch((error) => rpcError(messageOf(error)))
    this.#controllers.delete(id)
    if (!controller.signal.aborted) this.#respond(response(id, reply))
  }

  /** Whether `message` cancelled one of these requests. */
  cancel(message: JSONRPCMessage): boolean {
    if (!('method' in message) || message.method !== CANCELLED) return false
    const controller = this.#controllers.get(message.params?.requestId)
    controller?.abort()
    return controller !== undefined
  }
}

/**
 * Joins a client to a server message by message, so that methods and fields which Beckon has never heard of pass too.
 * Only tool calls stop for the gate, and only elicitations are turned aside, to the inbox.
 */
export function relay({ beckon, client, upstream, serverName, waitSeconds, warn }: RelayOptions): void {
  const elicitations = new Elicitations(beckon, serverName, warn)
  const catalog = new Catalog(upstream)
  const proxy: ProxyContext = { beckon, upstream, elicitations, catalog, serverName, waitSeconds }
  const jobs = new Jobs(elicitations, waitSeconds)
  const toClient = (message: JSONRPCMessage): void => void client.send(message).catch((error) => warn(messageOf(error)))
  const fromClient = new InFlight(toClient)
  const fromServer = new InFlight((message) => upstream.send(message))

  async function serve({ id, method, params = {} }: JSONRPCRequest, signal: AbortSignal): Promise<RpcReply> {
    const call = { method, params: withElicitation({ method, params }) }
    if (method === 'tools/call') return jobs.serve(call, (conversation) => gatedCall(call, proxy, conversation), signal)
    if (MAY_ELICIT.includes(method) && isModern(params))
      return jobs.serve(call, (conversation) => converse(call, proxy, conversation), signal)
    if (method === 'tools/list') catalog.forget()
    return upstream.request(call, { id, signal })
  }

  client.onmessage = (message) => {
    if (!('method' in message)) upstream.send(message)
    else if ('id' in message) void fromClient.answer(message.id, (signal) => serve(message, signal))
    // A lax server might run a call that comes as a notification, which no gate has seen.
    else if (message.method === 'tools/call') warn('A tools/call with no id was dropped.')
    else if (!fromClient.cancel(message)) upstream.send(message)
  }

  upstream.onMessage = (message) => {
    const method = 'method' in message ? message.method : undefined
    if (method === 'notifications/tools/list_changed') catalog.forget()
    if (method === ELICIT && 'id' in message && 'method' in message)
      void fromServer.answer(message.id, async (signal) => ({ result: await elicitations.ask(message.params, signal) }))
    else if (method === 'notifications/elicitation/complete' && 'method' in message)
      elicitations.complete(message.params)
    else if (!fromServer.cancel(message)) toClient(message)
  }
}
