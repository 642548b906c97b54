import type { HttpBindings } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { stringifyJson } from '../../contract/json.ts'

const HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' }

/** A route's output as JSON. Under Node's server it goes straight to the socket, since a `Response` body is a slow stream. */
export function jsonReply(output: unknown, status: number, node: HttpBindings | undefined): Response {
  const body = stringifyJson(output)
  if (!node) return new Response(body, { status, headers: HEADERS })
  node.outgoing.writeHead(status, { 'content-length': Buffer.byteLength(body), ...HEADERS }).end(body)
  return RESPONSE_ALREADY_SENT
}
