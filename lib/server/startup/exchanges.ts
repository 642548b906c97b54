import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Hono } from 'hono'

/** One finished call of the API, with nothing that its caller chose freely: no id, query, header or body. */
export interface Exchange {
  method: string
  /** The route's pattern, such as `/api/v1/requests/:id`. */
  route: string
  status: number
  ms: number
}

/** What nginx logs when the caller left before the reply. */
const CALLER_LEFT = 499

export function watchExchange(
  api: Hono,
  { method = 'GET', url = '' }: IncomingMessage,
  response: ServerResponse,
  report: (exchange: Exchange) => void,
): void {
  const start = performance.now()
  response.once('close', () => {
    const [matches] = api.router.match(method, url.split('?', 1)[0] ?? '')
    const route = matches.map(([[, { path }]]) => path).find((path) => !path.endsWith('*')) ?? 'unknown'
    const status = response.headersSent ? response.statusCode : CALLER_LEFT
    report({ method, route, status, ms: Math.round((performance.now() - start) * 10) / 10 })
  })
}
