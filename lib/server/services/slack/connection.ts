import { setTimeout as sleep } from 'node:timers/promises'
import { MINUTE_MS } from '../../../contract/common.ts'
import type { Context } from '../../context.ts'
import { type App, findApp, tokensOf } from './app.ts'
import { onEnvelope } from './envelopes.ts'

/** The job renews it, and runs at least once a minute. */
const CONNECTED_MS = 3 * MINUTE_MS
const LONGEST_WAIT_MS = 30_000

interface Connection {
  app: App
  open: boolean
  error: string | null
  end(): void
}

/** Every process holds a socket, and Slack sends each click to one of them. */
const connections = new WeakMap<Context, Connection>()

async function stayConnected(ctx: Context, connection: Connection, stopping: AbortSignal): Promise<void> {
  const { holdSocket } = await import('../../notify/slack/sdk.ts')
  const { app } = connection
  const report = (open: boolean, error: string | null): void => {
    if (open === connection.open && error === connection.error) return
    Object.assign(connection, { open, error })
    ctx.bus.emit({ topic: 'channel', id: app.id })
  }
  for (let failures = 0; !stopping.aborted; failures++) {
    const startedAt = Date.now()
    const failure = await holdSocket({ apiUrl: ctx.slackApiUrl, stopping }, tokensOf(app).app_token, {
      onOpen: () => report(true, null),
      onEnvelope: (envelope) => ctx.underway.add(onEnvelope(ctx, app, envelope)),
    })
    report(false, failure.message)
    if (Date.now() - startedAt > LONGEST_WAIT_MS) failures = 0
    const wait = Math.max(failure.retryAfterMs, Math.min(250 * 2 ** failures, LONGEST_WAIT_MS))
    await sleep(wait, null, { signal: stopping }).catch(() => {})
  }
}

function connect(ctx: Context, app: App): Connection {
  const ended = new AbortController()
  const end = (): void => {
    ended.abort()
    ctx.stopping.removeEventListener('abort', end)
    if (connections.get(ctx) === connection) connections.delete(ctx)
  }
  const connection: Connection = { app, open: false, error: null, end }
  connections.set(ctx, connection)
  ctx.stopping.addEventListener('abort', end)
  stayConnected(ctx, connection, ended.signal).catch((error: unknown) => {
    ctx.log.error({ err: error }, 'The connection to Slack failed.')
    end()
  })
  return connection
}

/** Writes down how the socket stands, for the settings page of any process. */
async function record(ctx: Context, app: App, { open, error }: Connection): Promise<void> {
  const left = (app.connectedUntil?.getTime() ?? 0) - ctx.now().getTime()
  const changed = open !== left > 0 || error !== app.connectionError
  if (!changed && !(open && left < CONNECTED_MS / 2)) return
  const connectedUntil = open ? new Date(ctx.now().getTime() + CONNECTED_MS) : null
  await ctx.db.channel.updateMany({ where: { id: app.id }, data: { connectedUntil, connectionError: error } })
  if (changed) ctx.notify('channel', app.id)
}

const recorded = new WeakMap<Connection, string>()

/** Keeps this process connected for as long as there is a Slack app that is on. */
export async function connectToSlack(ctx: Context): Promise<Date | null> {
  const app = await findApp(ctx.db)
  const held = connections.get(ctx)
  if (held && !(app?.enabled && app.id === held.app.id && app.secret === held.app.secret)) held.end()
  if (!app?.enabled || ctx.stopping.aborted) return null
  const connection = connections.get(ctx) ?? connect(ctx, app)
  // A process without a socket says so once, so that it does not keep overruling one that has.
  const state = `${connection.open} ${connection.error}`
  if (connection.open || recorded.get(connection) !== state) await record(ctx, app, connection)
  recorded.set(connection, state)
  // The record of an open socket runs out unless it is renewed.
  return new Date(ctx.now().getTime() + MINUTE_MS)
}
