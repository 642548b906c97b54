import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import https from 'node:https'
import { checkedRoute } from './addresses.ts'
import { type Destination, SendError } from './types.ts'

export interface Post {
  headers: OutgoingHttpHeaders
  body: string | Buffer
}

const MAX_RETRY_AFTER_MS = 3_600_000

/** `Retry-After` is a number of seconds or a date. */
function retryAfterMs(header: string = ''): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : 0
}

/** Only a 2xx is success. The reply's body is never read, since it could echo a secret or never end. */
export async function post(destination: Destination, { headers, body }: Post, signal: AbortSignal): Promise<void> {
  const url = new URL(destination.url)
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    ...(await checkedRoute(destination)),
    method: 'POST',
    headers: { 'user-agent': 'Beckon', ...headers },
    agent: false,
    signal,
  })
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    // Node reports a 101 as an upgrade, and with no listener for that would report nothing at all.
    request.on('response', resolve).on('upgrade', resolve).on('error', reject).end(body)
  })
  response.destroy()
  const { statusCode: status = 0 } = response
  if (status >= 200 && status < 300) return
  const advice = status >= 300 && status < 400 ? ' Redirects are not followed: use the final address.' : ''
  const name = http.STATUS_CODES[status] ?? 'Unknown'
  throw new SendError(`It answered ${status} ${name}.${advice}`, status, retryAfterMs(response.headers['retry-after']))
}
