import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import pg from 'pg'
import type { Team } from '../e2e/fixtures/team.ts'
import type { BeckonRequest } from '../lib/contract/requests.ts'
import { QUESTION } from './beckon.ts'
import { call } from './http.ts'
import { CLIENTS, peakMemory, round } from './measure.ts'

const AGENTS = 20

function byClients<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const limit = pLimit(CLIENTS)
  return Promise.all(items.map((item) => limit(work, item)))
}

/** The fewest of Beckon's connections that were in use, over a few looks: its timers take one now and then. */
async function connectionsHeld(databaseUrl: string): Promise<number> {
  const client = new pg.Client(databaseUrl)
  await client.connect()
  const counts: number[] = []
  for (; counts.length < 10; await sleep(100)) {
    const busy = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'beckon' AND state <> 'idle'"
    counts.push((await client.query(busy)).rows.length)
  }
  await client.end()
  return Math.min(...counts)
}

/** Parks `count` long polls on one process, then answers them all. */
export async function measureWaiters({ server, admin, addAgent }: Team, count: number): Promise<object> {
  const { url, env } = server
  const keys: string[] = []
  while (keys.length < AGENTS) keys.push((await addAgent()).key)
  const wait = async (key: string, id: string): Promise<boolean> => {
    for (;;) {
      const { status, result } = await call<BeckonRequest>(url, key, `/requests/${id}?wait=120`)
      if (status !== 'pending') return result?.value === id
    }
  }
  const figures = { waiting: count, woken: 0, seconds_to_wake_all: 0, connections_held: null as number | null }
  const run = async (): Promise<void> => {
    const parked = await byClients([...Array(count).keys()], async (index) => {
      const key = keys[index % AGENTS] ?? ''
      const { id } = await call<BeckonRequest>(url, key, '/requests', QUESTION)
      return { id, woken: wait(key, id) }
    })
    await sleep(1000)
    if (env.DATABASE_URL) figures.connections_held = await connectionsHeld(env.DATABASE_URL)
    const start = performance.now()
    await byClients(parked, ({ id }) => call(url, admin.token, `/requests/${id}/answer`, { value: id }))
    figures.woken = (await Promise.all(parked.map(({ woken }) => woken))).filter(Boolean).length
    figures.seconds_to_wake_all = round((performance.now() - start) / 1000)
  }
  const peak_mb = await peakMemory(server.process.child.pid, run())
  return { ...figures, peak_mb }
}
