import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { Logger } from 'pino'
import type { Signal } from '../../contract/live.ts'
import type { Bus } from '../bus.ts'

export const RELAY_CHANNEL = 'beckon'
const RECONNECT_MS = 500
/** A connection that a firewall dropped says nothing, so it is asked. */
const PING_MS = 15_000

/** Carries signals between the processes that share a Postgres server. */
export interface Relay {
  /** The NOTIFY payload for a signal that this process sends. */
  encode(signal: Signal): string
  close(): Promise<void>
}

export async function startRelay(databaseUrl: string, bus: Bus, log: Logger): Promise<Relay> {
  const origin = randomUUID()
  const stopped = new AbortController()

  async function connect(): Promise<{ client: pg.Client; lost: AbortSignal }> {
    const client = new pg.Client({
      connectionString: databaseUrl,
      application_name: 'beckon-listen',
      connectionTimeoutMillis: 5000,
      query_timeout: 5000,
    })
    const lost = new AbortController()
    client.on('error', () => lost.abort()).on('end', () => lost.abort())
    client.on('notification', ({ payload = '' }) => {
      const [from, topic, id] = payload.split(' ')
      if (from !== origin) bus.emit({ topic, id: id || null } as Signal)
    })
    await client.connect()
    await client.query(`LISTEN ${RELAY_CHANNEL}`)
    return { client, lost: lost.signal }
  }

  async function hold({ client, lost }: Awaited<ReturnType<typeof connect>>): Promise<void> {
    const signal = AbortSignal.any([lost, stopped.signal])
    try {
      for (;;) {
        await sleep(PING_MS, undefined, { signal })
        await client.query('SELECT 1')
      }
    } catch {
      if (!stopped.signal.aborted) log.warn('Lost the connection that listens for changes; reconnecting.')
      await client.end()
    }
  }

  async function run(first: Awaited<ReturnType<typeof connect>>): Promise<void> {
    await hold(first)
    while (!stopped.signal.aborted) {
      const next = await connect().catch(() => sleep(RECONNECT_MS))
      if (!next) continue
      bus.wakeAll()
      await hold(next)
    }
  }

  const running = run(await connect())
  return {
    encode: ({ topic, id }) => `${origin} ${topic} ${id ?? ''}`,
    close: () => {
      stopped.abort()
      return running
    },
  }
}
