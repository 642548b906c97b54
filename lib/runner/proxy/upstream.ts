import { randomUUID } from 'node:crypto'
import {
  isInitializedNotification,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  SdkHttpError,
  type Transport,
} from '@modelcontextprotocol/client'
import { messageOf } from '../../contract/errors.ts'
import { parseJson } from '../../contract/json.ts'
import { markNumbers, unmarkNumbers } from '../../core/mcp/exact-numbers.ts'
import { attempt } from '../facts/real-path.ts'
import { CANCELLED, isModern, type RpcCall, type RpcReply, rpcError } from './messages.ts'

export interface RequestOptions {
  /** A request that is only passing through keeps the client's id, which notifications may refer to. */
  id?: RequestId | undefined
  signal?: AbortSignal | undefined
  headers?: Record<string, string> | undefined
}

/** The SDK's error for a malformed message lists every way in which it is not each kind of message. */
export function describeFailure(error: unknown): string {
  const isMalformed = error instanceof Error && error.name === 'ZodError'
  const why = isMalformed ? 'It sent something that is not one JSON-RPC message.' : messageOf(error)
  return `The MCP server behind Beckon's proxy failed: ${why}`
}

/** A JSON-RPC error that came with an HTTP error status is still the server's own reply. */
function replyToFailure(error: unknown): RpcReply {
  const sent = error instanceof SdkHttpError && attempt(() => parseJson(String(error.data.text)).error)
  const isReply = Number.isInteger(sent?.code) && typeof sent.message === 'string'
  return isReply ? { error: sent } : rpcError(describeFailure(error))
}

/** The server behind the proxy. Every request to it gets a reply, even when the connection breaks. */
export class Upstream {
  /** The server's own requests and notifications. */
  onMessage: (message: JSONRPCMessage) => void = () => undefined
  readonly closed: Promise<void>
  readonly #transport: Transport
  readonly #waiting = new Map<RequestId, (reply: RpcReply) => void>()
  /** Over HTTP a request could otherwise overtake the notification that ends the handshake. */
  #handshake: Promise<void> | undefined
  /** The client's `initialize`, with which an expired session is begun again. */
  #opening: RpcCall | undefined
  /** The expired session that is being replaced. */
  #renewing: string | undefined

  constructor(transport: Transport) {
    this.#transport = transport
    transport.onmessage = (marked) => {
      const message = unmarkNumbers(marked)
      if ('method' in message) this.onMessage(message)
      else if (message.id !== undefined)
        this.#waiting.get(message.id)?.('result' in message ? { result: message.result } : { error: message.error })
    }
    this.closed = new Promise((resolve) => {
      transport.onclose = () => {
        for (const settle of this.#waiting.values()) settle(rpcError("The MCP server behind Beckon's proxy stopped."))
        resolve()
      }
    })
  }

  /** Rejects only when `signal` aborts, which also cancels the request at the server. */
  async request(call: RpcCall, options: RequestOptions = {}): Promise<RpcReply> {
    if (call.method === 'initialize') this.#opening = call
    await this.#handshake
    const [session, opening] = [this.#transport.sessionId, this.#opening]
    const { reply, status } = await this.#exchange(call, options)
    // A server that has forgotten a session answers 404 and runs nothing, so the request can be sent again.
    if (status !== 404 || session === undefined || !opening || opening === call) return reply
    if (this.#transport.sessionId === session && this.#renewing !== session)
      this.#handshake = this.#renew(session, opening)
    await this.#handshake
    return (await this.#exchange(call, options)).reply
  }

  async #renew(session: string, opening: RpcCall): Promise<void> {
    this.#renewing = session
    if ('result' in (await this.#exchange(opening, {})).reply)
      await this.#transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' }).catch(() => undefined)
    this.#renewing = undefined
  }

  async #exchange({ method, params }: RpcCall, options: RequestOptions): Promise<{ reply: RpcReply; status: unknown }> {
    let status: unknown
    const { id = `beckon-${randomUUID()}`, signal, headers } = options
    signal?.throwIfAborted()
    const message: JSONRPCRequest = { jsonrpc: '2.0', id, method, params }
    // Over modern HTTP, closing the response is what cancels a request.
    const closeToCancel = this.#transport.hasPerRequestStream && isModern(params)
    const reply = await new Promise<RpcReply>((resolve) => {
      const cancel = (): void => {
        if (!closeToCancel) this.send({ jsonrpc: '2.0', method: CANCELLED, params: { requestId: id } })
        settle(rpcError('Cancelled.'))
      }
      const settle = (reply: RpcReply): void => {
        this.#waiting.delete(id)
        signal?.removeEventListener('abort', cancel)
        resolve(reply)
      }
      this.#waiting.set(id, settle)
      signal?.addEventListener('abort', cancel)
      const onRequestStreamEnd = (): void => settle(replyToFailure('It closed the connection without a reply.'))
      this.#transport
        .send(markNumbers(message), { headers, onRequestStreamEnd, requestSignal: closeToCancel ? signal : undefined })
        .catch((error) => {
          status = error instanceof SdkHttpError && error.data.status
          settle(replyToFailure(error))
        })
    })
    signal?.throwIfAborted()
    const version = method === 'initialize' && 'result' in reply ? reply.result.protocolVersion : undefined
    if (typeof version === 'string') this.#transport.setProtocolVersion?.(version)
    return { reply, status }
  }

  /** A notification or a response, for which nobody waits. The transport reports a failure through `onerror`. */
  send(message: JSONRPCMessage): void {
    const sent = this.#transport.send(markNumbers(message)).catch(() => undefined)
    if (isInitializedNotification(message)) this.#handshake = sent
  }
}
