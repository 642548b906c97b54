import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { Logger } from 'pino'
import type { Signal, Topic } from '../../contract/live.ts'
import type { Bus } from '../bus.ts'

const RECONNECT_MS = 500
/** The pause after a send, in which further signals gather. */
const GATHER_MS = 20
/** How soon a process that died, or a connection that a firewall dropped, is noticed. */
const CHECK_MS = 5000
const NOTIFY = "SELECT pg_notify('beckon', $1 || payload) FROM unnest($2::text[]) payload"
const RELAYS = `SELECT pid FROM pg_stat_activity
  WHERE datname = current_database() AND application_name = current_setting('application_name')`

/**
 * Carries signals between the processes that share a Postgres server. It sends them after their commits, on a
 * connection of its own, because transactions that NOTIFY commit one at a time.
 */
export interface Relay {
  send(signal: Signal): void
  /** Sends what is left first. */
  close(): Promise<void>
}

export async function startRelay(databaseUrl: string, bus: Bus, log: Logger): Promise<Relay> {
  const origin = randomUUID()
  const unsent = new Set<string>()
  /** The connections of the other processes, by their Postgres process ids. */
  let peers = new Set<number>()
  let wake = (): void => {}
  let closed = false
  let lost = false

  async function connect(): Promise<pg.Client> {
    const client = new pg.Client({
      connectionString: databaseUrl,
      application_name: 'beckon-listen',
      connectionTimeoutMillis: 5000,
      query_timeout: 5000,
    })
    client.on('error', () => {
      lost = true
      wake()
    })
    client.on('notification', ({ processId, payload = '' }) => {
      if (payload.startsWith(origin)) return
      peers.add(processId)
      const [, topic, id, agentId] = payload.split(' ')
      if (topic) bus.emit({ topic: topic as Topic, id: id || null, agent_id: agentId || undefined })
      else bus.wakeAll()
    })
    try {
      lost = false
      await client.connect()
      await client.query('LISTEN beckon')
      await checkPeers(client)
      // Signals may have been lost both ways while there was no connection. One with no topic wakes every waiter.
      await client.query(NOTIFY, [origin, ['']])
      bus.wakeAll()
      return client
    } catch (error) {
      await client.end()
      throw error
    }
  }

  /** A process that has gone may have died between a commit and its signals, so every waiter reads again. */
  async function checkPeers(client: pg.Client): Promise<void> {
    const { rows } = await client.query<{ pid: number }>(RELAYS)
    const known = peers
    peers = new Set(rows.map(({ pid }) => pid))
    if ([...known].some((pid) => !peers.has(pid))) bus.wakeAll()
  }

  /** Sends and checks until the relay is closed. Throws when the connection fails. */
  async function serve(client: pg.Client): Promise<void> {
    for (let checkAt = performance.now() + CHECK_MS; !closed || unsent.size > 0; ) {
      if (unsent.size === 0 && !lost)
        await new Promise<void>((resolve) => {
          const timer = setTimeout(resolve, checkAt - performance.now())
          wake = () => resolve(clearTimeout(timer))
        })
      const payloads = [...unsent]
      unsent.clear()
      if (payloads.length > 0) await client.query(NOTIFY, [origin, payloads]).then(() => sleep(GATHER_MS))
      if (payloads.length > 0 && performance.now() < checkAt) continue
      await checkPeers(client)
      checkAt = performance.now() + CHECK_MS
    }
  }

  async function run(first: pg.Client): Promise<void> {
    for (let client: pg.Client | undefined = first; client || !closed; ) {
      if (client) {
        await serve(client).catch(() => log.warn('Lost the connection that listens for changes; reconnecting.'))
        await client.end()
      }
      unsent.clear()
      client = closed ? undefined : await connect().catch(() => sleep(RECONNECT_MS, undefined))
    }
  }

  const running = run(await connect())
  return {
    send: ({ topic, id, agent_id }) => {
      unsent.add(` ${topic} ${id ?? ''} ${agent_id ?? ''}`)
      wake()
    },
    close: () => {
      closed = true
      wake()
      return running
    },
  }
}
