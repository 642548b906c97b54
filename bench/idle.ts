import { once } from 'node:events'
import { get } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { ask, run } from '../e2e/fixtures/inbox.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { startTeam, type Team } from '../e2e/fixtures/team.ts'
import { memory, peakMemory, processorMs, round } from './measure.ts'

const CALLS = 300
const PAGES = ['/inbox', '/sessions', '/grants', '/audit', '/insights']
/** Longer than the thread for schemas stays after its last check. */
const SETTLE_MS = 90_000
/** Every job runs within this time. */
const WATCH_MS = 15 * 60_000

async function firstStart(): Promise<number> {
  const server = await BuiltServer.create({ postgres: null, template: false })
  const started = server.start()
  return peakMemory(server.process.child.pid, started).finally(() => server.dispose())
}

/** A little of everything that loads code: the gate, a form and its answer, and the dashboard. */
async function use({ server, admin, addAgent }: Team): Promise<void> {
  const agent = await addAgent({ policy: { calls_per_minute: 1_000_000 } })
  for (let call = 0; call < CALLS; call++) await run(agent, `cat notes-${call}.txt`)
  const { id } = await ask(agent, 'Where?', { schema: { type: 'object', properties: { host: { type: 'string' } } } })
  await admin.get('/requests?status=pending')
  await admin.post(`/requests/${id}/answer`, { value: { host: 'db' } })
  for (const page of PAGES) await (await fetch(server.url + page)).text()
}

async function openInbox({ server, admin }: Team): Promise<void> {
  const stream = get(`${server.url}/api/v1/events`, { headers: { authorization: `Bearer ${admin.token}` } })
  const [reply] = await once(stream, 'response')
  if (reply.statusCode !== 200) throw new Error(`The stream of events gave ${reply.statusCode}.`)
  reply.resume().on('error', () => {})
}

async function atRest(...steps: ((team: Team) => Promise<void>)[]): Promise<object> {
  const server = await BuiltServer.create({ postgres: null })
  try {
    const team = await startTeam(server)
    for (const step of steps) await step(team)
    await sleep(SETTLE_MS)
    const { pid } = server.process.child
    const before = processorMs(pid)
    await sleep(WATCH_MS)
    return { memory_mb: memory(pid), percent_of_a_core: round((100 * (processorMs(pid) - before)) / WATCH_MS) }
  } finally {
    await server.dispose()
  }
}

/** What a server with the default settings costs while nobody needs it. */
export async function measureIdle(): Promise<object> {
  const first_start_peak_mb = await firstStart()
  const [started, used, watched] = await Promise.all([atRest(), atRest(use), atRest(use, openInbox)])
  return { first_start_peak_mb, started, used, used_with_an_open_inbox: watched }
}
