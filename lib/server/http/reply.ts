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

/** Sends `chunks` as they are made and as fast as the client reads, past any proxy's buffer. */
export function streamResponse(chunks: AsyncGenerator<string>, headers: Record<string, string>): Response {
  const encoder = new TextEncoder()
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next()
      if (next.done) controller.close()
      else controller.enqueue(encoder.encode(next.value))
    },
    async cancel() {
      await chunks.return(undefined)
    },
  })
  return new Response(body, {
    headers: {
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
      'x-content-type-options': 'nosniff',
      ...headers,
    },
  })
}
