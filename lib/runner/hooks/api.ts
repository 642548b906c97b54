import { request as plainRequest } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { isJsonObject, parseJson, stringifyJson } from '../../contract/json.ts'
import { API_BASE } from '../../contract/operation.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'

// Not lib/client: loading fetch and the contract's schemas would take longer than all the rest of the hook.

/** How long Beckon has to reply. The first time, this counts from the start of the process, to stay under five seconds. */
const REPLY_MS = 4000
/** What is left after however slow a start, so that a busy machine is not taken for a server that is down. */
const LEAST_REPLY_MS = 1000
/** Between the tries of a report. The runner waits for the hook, and gives it three seconds at a session's end. */
const REPORT_PAUSES_MS = [50, 200, 750]
/** Short enough for a reverse proxy's idle limit, and to notice a dead connection. */
const POLL_SECONDS = 25
/** How long a wait outlives the server, so that a restart costs nobody their approval. */
const OUTAGE_MS = 20_000

export interface Server {
  url: string
  secret: string
  /** When its first reply is due, in epoch milliseconds. `send` clears this once it has replied. */
  firstDueAt?: number | undefined
}

export class Unreachable extends CliError {
  constructor(message: string) {
    super(message, EXIT.unreachable)
  }
}

/** When this process began, in epoch milliseconds. The runner's clock has run since then. */
export const startedAt = (): number => Date.now() - process.uptime() * 1000

export const firstDueAt = (): number => startedAt() + REPLY_MS

export const timeUntil = (dueAt: number): number => Math.max(LEAST_REPLY_MS, dueAt - Date.now())

function parseReply(url: string, status: number, text: string): unknown {
  let reply: unknown
  try {
    reply = parseJson(text)
  } catch {
    reply = null
  }
  if (status >= 502) throw new Unreachable(`Beckon cannot be reached at ${url}, which answered ${status}.`)
  if (isJsonObject(reply) && status < 300) return reply
  // A new key would not help an agent that is stopped, and Beckon says what would.
  const stopped = isJsonObject(reply) && /\bstopped\b/.test(String(reply.detail))
  if (status === 401 && !stopped)
    throw new Error(`Beckon at ${url} does not accept this agent's key. Run "beckon connect" again.`)
  if (isJsonObject(reply) && typeof reply.detail === 'string') throw new Error(`Beckon refused: ${reply.detail}`)
  throw new Error(`${url} answered ${status}, and not as Beckon does. Check the address.`)
}

/** One call of the REST API: a POST when there is a body. */
export async function send<Reply>(server: Server, path: string, body?: object, waitMs = 0): Promise<Reply> {
  const { url, secret } = server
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
    const replyMs = server.firstDueAt === undefined ? REPLY_MS : timeUntil(server.firstDueAt)
    const timer = setTimeout(() => sent.destroy(new Error('no answer in time')), waitMs + replyMs)
    sent.on('error', fail).on('close', () => clearTimeout(timer))
    sent.end(body && stringifyJson(body))
  })
  const reply = parseReply(url, status, text) as Reply
  server.firstDueAt = undefined
  return reply
}

/**
 * Tells Beckon something that it counts only once, and says it again if the line fails. All the tries share the time of
 * one reply. A report that is lost for good is only mentioned, since the hook may still have something to tell the model.
 */
export async function report(server: Server, path: string, body: object): Promise<void> {
  const dueAt = server.firstDueAt ?? Date.now() + REPLY_MS
  for (const pauseMs of [...REPORT_PAUSES_MS, Infinity]) {
    try {
      return void (await send({ ...server, firstDueAt: dueAt }, path, body))
    } catch (error) {
      if (!(error instanceof Unreachable) || Date.now() + pauseMs >= dueAt)
        return console.error(`beckon: This was not recorded. ${(error as Error).message}`)
      await sleep(pauseMs)
    }
  }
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

/** `first` again, as soon as it is settled or `deadline` has passed. */
export const waitForRequest = (server: Server, first: BeckonRequest, deadline: number): Promise<BeckonRequest> =>
  waitWhile(({ status }) => status === 'pending', first, { server, path: `/requests/${first.id}`, deadline })
