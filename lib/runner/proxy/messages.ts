import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCMessage,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  type RequestId,
} from '@modelcontextprotocol/client'
import type { JsonObject } from '../../contract/common.ts'
import { objectOf } from '../../contract/json.ts'

export interface RpcCall {
  method: string
  params: JsonObject
}

/** A response without its id, which differs on the two sides of the proxy. */
export type RpcReply = { result: JsonObject } | { error: { code: number; message: string; data?: unknown } }

export const CANCELLED = 'notifications/cancelled'

/** From 2026-07-28 on there is no handshake: each request carries its version and the client's capabilities. */
export const isModern = (params: unknown): boolean => PROTOCOL_VERSION_META_KEY in objectOf(objectOf(params)._meta)

/** The params with which the proxy's own request uses the same protocol version as the client's `params`. */
export function sameProtocol(params: JsonObject): JsonObject {
  if (!isModern(params)) return {}
  const keys = [PROTOCOL_VERSION_META_KEY, CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY]
  return { _meta: Object.fromEntries(keys.map((key) => [key, objectOf(params._meta)[key]])) }
}

/** The inbox takes elicitations of both modes, whatever the client itself can do. */
export function withElicitation({ method, params }: RpcCall): JsonObject {
  const widen = (capabilities: unknown): JsonObject => ({
    ...objectOf(capabilities),
    elicitation: { form: {}, url: {} },
  })
  if (method === 'initialize') return { ...params, capabilities: widen(params.capabilities) }
  if (!isModern(params)) return params
  const meta = objectOf(params._meta)
  return { ...params, _meta: { ...meta, [CLIENT_CAPABILITIES_META_KEY]: widen(meta[CLIENT_CAPABILITIES_META_KEY]) } }
}

export const rpcError = (message: string): RpcReply => ({ error: { code: ProtocolErrorCode.InternalError, message } })

/** A tool call is refused with a result, which reaches the model; any other call with an error. */
export function refusal({ method, params }: RpcCall, text: string): RpcReply {
  if (method !== 'tools/call') return rpcError(text)
  const result = { isError: true, content: [{ type: 'text', text }] }
  return { result: isModern(params) ? { ...result, resultType: 'complete' } : result }
}

export const response = (id: RequestId, reply: RpcReply): JSONRPCMessage => ({ jsonrpc: '2.0', id, ...reply })
