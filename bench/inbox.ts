// How fast the inbox is with many pending requests.
// After `npm run build`: npx tsx bench/inbox.ts [--pending 10000]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { chromium, type Page } from '@playwright/test'
import { findBrowser, sessionCookies } from '../e2e/fixtures/browser.ts'
import { ask, askConsent, heading } from '../e2e/fixtures/inbox.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { type E2eAgent, startTeam } from '../e2e/fixtures/team.ts'
import { spread } from './spread.ts'

const AGENTS = 20
const MOVES = 200
const ARRIVALS = 20
const TARGET_MS = { next_request: 100, arrival: 1000 }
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

const server = await BuiltServer.create()
const browser = await chromium.launch({ executablePath: findBrowser() })
try {
  const { admin, addAgent } = await startTeam(server)
  const context = await browser.newContext({ baseURL: server.url, viewport: { width: 1440, height: 900 } })
  await context.addCookies(await sessionCookies(server.url, admin))
  const page = await context.newPage()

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
    next_request: await spread(MOVES, TARGET_MS.next_request, () => timeMove(page)),
    arrival: await spread(ARRIVALS, TARGET_MS.arrival, (index) => timeArrival(page, agent, index)),
  }
  console.log(JSON.stringify(result, null, 2))
} finally {
  await browser.close()
  await server.dispose()
}
