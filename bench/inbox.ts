// How fast the inbox is with many pending requests, and the Sessions page with 50 live sessions.
// After `npm run build`: npx tsx bench/inbox.ts [--pending 10000]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { chromium, type Page } from '@playwright/test'
import { findBrowser, sessionCookies } from '../e2e/fixtures/browser.ts'
import { ask, askConsent, heading, run } from '../e2e/fixtures/inbox.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { type E2eAgent, startTeam } from '../e2e/fixtures/team.ts'

const AGENTS = 20
const SESSIONS = 50
const CALLS_A_SESSION = 20
const MOVES = 200
const ARRIVALS = 20
const TARGET_MS = { next_request: 100, arrival: 1000, read: 100 }
const { values } = parseArgs({ options: { pending: { type: 'string', default: '10000' } } })
const pending = Number(values.pending)
if (!(Number.isInteger(pending) && pending > MOVES)) throw new Error(`--pending must be a whole number above ${MOVES}.`)

function seed(agent: E2eAgent, index: number): Promise<unknown> {
  const more = {
    session: `run-${index % 20}`,
    context: `Step ${index} of the **migration**.\n\n- tests pass\n- the diff is small`,
  }
  if (index % 3 === 0) return ask(agent, `Which region for service ${index}?`, { ...more, options: ['eu', 'us', 'ap'] })
  if (index % 3 === 1) {
    const properties = { host: { type: 'string' }, port: { type: 'integer' }, tls: { type: 'boolean' } }
    return ask(agent, `Where is database ${index}?`, { ...more, schema: { type: 'object', properties } })
  }
  const action = { tool: 'shell', args: { command: `rm -r build/part-${index}` }, cwd: '/repo' }
  return askConsent(agent, `Delete build ${index}?`, { ...more, scopes: undefined, action })
}

/** From the key press until the frame that shows the next card has been painted, by the page's own clock. */
async function timeMove(page: Page): Promise<number> {
  const timing = await page.evaluateHandle(() => {
    const before = document.querySelector('article h2')?.textContent
    const painted = new Promise<number>((resolve) => {
      addEventListener(
        'keydown',
        async ({ timeStamp }) => {
          do await new Promise(requestAnimationFrame)
          while (document.querySelector('article h2')?.textContent === before)
          // A frame's callbacks run before its paint, and a timer set in them after it.
          setTimeout(() => resolve(performance.now() - timeStamp))
        },
        { once: true, capture: true },
      )
    })
    return { painted }
  })
  await page.keyboard.press('j')
  return timing.evaluate(({ painted }) => painted)
}

/** From before the agent sends its request until the row is in the page. */
async function timeArrival(page: Page, agent: E2eAgent, index: number): Promise<number> {
  const question = `Arrival ${index}?`
  const start = performance.now()
  await Promise.all([
    ask(agent, question, { urgency: 'high' }),
    page.waitForFunction(
      (text) => document.querySelector('[aria-label=Requests]')?.textContent?.includes(text),
      question,
    ),
  ])
  return performance.now() - start
}

async function seedSession(agent: E2eAgent, index: number): Promise<void> {
  const session = `task-${index}`
  await agent.post('/sessions/report', { session, prompt: `Migrate service ${index}`, branch: `migrate/${index}` })
  for (let call = 0; call < CALLS_A_SESSION; call++) await run(agent, `cat src/part-${call}.ts`, { session })
  if (index % 3 === 0) await run(agent, 'git push', { session })
  if (index % 3 === 1)
    await agent.post('/sessions/report', { session, state: 'finished', message: 'Done. '.repeat(200) })
}

/** From before a session reports its finished turn until its last message is in the page. */
async function timeFinish(page: Page, agent: E2eAgent, index: number): Promise<number> {
  const message = `Finish ${index}.`
  const start = performance.now()
  await Promise.all([
    agent.post('/sessions/report', { session: 'task-2', state: 'finished', message }),
    page.waitForFunction((text) => document.querySelector('main')?.textContent?.includes(text), message),
  ])
  return performance.now() - start
}

async function timeRead(read: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await read()
  return performance.now() - start
}

async function measure(count: number, target: number, time: (index: number) => Promise<number>): Promise<object> {
  const times: number[] = []
  for (let index = 0; index < count; index++) times.push(await time(index))
  times.sort((a, b) => a - b)
  const at = (share: number): number => Math.round(times[Math.ceil(share * count) - 1] ?? Number.NaN)
  return {
    samples: count,
    p50_ms: at(0.5),
    p95_ms: at(0.95),
    max_ms: at(1),
    target_ms: target,
    p95_within_target: at(0.95) < target,
  }
}

const server = await BuiltServer.create()
const browser = await chromium.launch({ executablePath: findBrowser() })
try {
  const { admin, addAgent } = await startTeam(server)
  const context = await browser.newContext({ baseURL: server.url, viewport: { width: 1440, height: 900 } })
  await context.addCookies(await sessionCookies(server.url, admin))
  const page = await context.newPage()

  const worker = await addAgent()
  for (let index = 0; index < SESSIONS; index++) await seedSession(worker, index)
  const reading = (path: string): Promise<object> =>
    measure(ARRIVALS, TARGET_MS.read, () => timeRead(() => admin.get(path)))
  const reads = {
    read_sessions: await reading('/sessions'),
    read_inbox: await reading('/requests?status=pending&order=triage'),
  }
  await page.goto('/sessions')
  await page.locator('[data-session]').first().waitFor()
  const finish = await measure(ARRIVALS, TARGET_MS.arrival, (index) => timeFinish(page, worker, index))
  await page.goto('about:blank')
  await admin.post(`/agents/${worker.id}/revoke-key`)

  const seeders = await Promise.all(
    Array.from({ length: AGENTS }, () => addAgent({ policy: { max_pending: pending } })),
  )
  await Promise.all(
    seeders.map(async (seeder, first) => {
      for (let index = first; index < pending; index += AGENTS) await seed(seeder, index)
    }),
  )
  console.error(`Filled in ${Math.round(process.uptime())} s; measuring.`)
  const agent = await addAgent()

  await page.goto('/inbox')
  await heading(page).waitFor()
  // Moving comes first, so each arrival must refresh all the pages of the list that moving has loaded.
  const result = {
    pending: (await admin.get('/requests/counts')).body.mine,
    database: server.env.DATABASE_URL ? 'postgres' : 'embedded',
    machine: `${cpus().length} × ${cpus()[0]?.model}, Chromium ${browser.version()}`,
    next_request: await measure(MOVES, TARGET_MS.next_request, () => timeMove(page)),
    arrival: await measure(ARRIVALS, TARGET_MS.arrival, (index) => timeArrival(page, agent, index)),
    sessions: { live: SESSIONS, ...reads, finish },
  }
  console.log(JSON.stringify(result, null, 2))
} finally {
  await browser.close()
  await server.dispose()
}
