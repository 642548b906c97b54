import { request as plainRequest } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { API_BASE } from '../../contract/operation.ts'
import { isObject } from './payload.ts'

// Not lib/client: loading fetch and the contract's schemas would take longer than all the rest of the hook.

/** With the start of the process, still under five seconds. */
export const REPLY_MS = 4000
/** Short enough for a reverse proxy's idle limit, and to notice a dead connection. */
const POLL_SECONDS = 25
/** How long a wait outlives the server, so that a restart costs nobody their approval. */
const OUTAGE_MS = 20_000

export interface Server {
  url: string
  secret: string
}

export class Unreachable extends Error {}

function parseReply(url: string, status: number, text: string): unknown {
  let reply: unknown
  try {
    reply = JSON.parse(text)
  } catch {
    reply = null
  }
  if (status >= 502) throw new Unreachable(`Beckon cannot be reached at ${url}, which answered ${status}.`)
  if (isObject(reply) && status < 300) return reply
  if (status === 401) throw new Error(`Beckon at ${url} does not accept this agent's key. Run "beckon connect" again.`)
  if (isObject(reply) && typeof reply.detail === 'string') throw new Error(`Beckon refused: ${reply.detail}`)
  throw new Error(`${url} answered ${status}, and not as Beckon does. Check the address.`)
}

/** One call of the REST API: a POST when there is a body. */
export async function send<Reply>({ url, secret }: Server, path: string, body?: object, waitMs = 0): Promise<Reply> {
  const request = /^https:/i.test(url) ? (await import('node:https')).request : plainRequest
  const headers = { authorization: `Bearer ${secret}`, 'content-type': 'application/json' }
  const { status, text } = await new Promise<{ status: number; text: string }>((resolve, reject) => {
    const sent = request(url + API_BASE + path, { method: body ? 'POST' : 'GET', headers, agent: false }, (reply) => {
      const chunks: Buffer[] = []
      reply.on('data', (chunk) => chunks.push(chunk)).on('error', fail)
      reply.on('end', () => resolve({ status: reply.statusCode ?? 0, text: Buffer.concat(chunks).toString() }))
    })
    function fail({ code, message }: NodeJS.ErrnoException): void {
      reject(new Unreachable(`Beckon cannot be reached at ${url} (${code ?? message}).`))
    }
    const timer = setTimeout(() => sent.destroy(new Error('no answer in time')), waitMs + REPLY_MS)
    sent.on('error', fail).on('close', () => clearTimeout(timer))
    sent.end(body && JSON.stringify(body))
  })
  return parseReply(url, status, text) as Reply
}

/** Asks `path` again for as long as the reply is pending and `deadline` is ahead. */
export async function waitWhile<Reply>(
  isPending: (reply: Reply) => boolean,
  first: Reply,
  { server, path, body, deadline }: { server: Server; path: string; body?: object; deadline: number },
): Promise<Reply> {
  let reply = first
  let downSince: number | undefined
  while (isPending(reply) && Date.now() < deadline) {
    const seconds = Math.min(POLL_SECONDS, Math.max(0, deadline - Date.now()) / 1000)
    try {
      reply = await send<Reply>(server, `${path}?wait=${seconds}`, body, seconds * 1000)
      downSince = undefined
    } catch (error) {
      downSince ??= Date.now()
      if (!(error instanceof Unreachable) || Date.now() - downSince > OUTAGE_MS) throw error
      await sleep(250)
    }
  }
  return reply
}
