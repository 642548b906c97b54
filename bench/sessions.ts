// The Sessions page beside the inbox, each with 50 rows, while the sessions that are at work keep calling the gate.
// After `npm run build`: npx tsx bench/sessions.ts
import { cpus } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium, type Page } from '@playwright/test'
import { findBrowser, sessionCookies } from '../e2e/fixtures/browser.ts'
import { ask, run } from '../e2e/fixtures/inbox.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { type E2eAgent, startTeam } from '../e2e/fixtures/team.ts'
import { spreadOf } from './spread.ts'

const SESSIONS = 50
const CALLS_A_SESSION = 10
const CALL_EVERY_MS = 200
const ROUNDS = 10
const EACH_ROUND = { move: 6, change: 2 }
const TARGET_MS = { open: 1000, move: 100, change: 1000 }
const ROWS = { '/sessions': '[data-session]', '/inbox': '[aria-label=Requests] a' }

/** A third wait for a push, a third have finished, and a third work on. A question of no session evens the rows. */
async function seed(agent: E2eAgent, index: number): Promise<void> {
  const session = `task-${index}`
  await agent.post('/sessions/report', { session, prompt: `Migrate service ${index}`, branch: `migrate/${index}` })
  for (let call = 0; call < CALLS_A_SESSION; call++) await run(agent, `cat src/part-${call}.ts`, { session })
  if (index % 3 === 0) await run(agent, 'git push', { session })
  else if (index % 3 === 1)
    await agent.post('/sessions/report', { session, state: 'finished', message: 'Done. '.repeat(200) })
  else await ask(agent, `Which region for service ${index}?`)
}

async function work(agent: E2eAgent, stop: AbortSignal): Promise<void> {
  for (let call = 0; !stop.aborted; call++) {
    const session = `task-${2 + 3 * (call % Math.floor(SESSIONS / 3))}`
    await Promise.all([run(agent, `cat src/next-${call}.ts`, { session }), sleep(CALL_EVERY_MS)])
  }
}

/** From the start of a full load until its rows are there, by the page's own clock. */
async function timeOpen(page: Page, path: string, row: string): Promise<number> {
  await page.goto(path, { waitUntil: 'commit' })
  return (await page.waitForFunction((row) => document.querySelector(row) && performance.now(), row))
    .jsonValue()
    .then(Number)
}

/** From the key press until the frame with the focus on the next row has been painted. */
async function timeMove(page: Page): Promise<number> {
  const timing = await page.evaluateHandle(() => {
    const before = document.activeElement
    const painted = new Promise<number>((resolve) => {
      addEventListener(
        'keydown',
        async ({ timeStamp }) => {
          do await new Promise(requestAnimationFrame)
          while (document.activeElement === before)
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

/** From before a session reports its finished turn until its last message is in the page. */
async function timeChange(page: Page, agent: E2eAgent, message: string): Promise<number> {
  const start = performance.now()
  await Promise.all([
    agent.post('/sessions/report', { session: 'task-1', state: 'finished', message }),
    page.waitForFunction((text) => document.querySelector('main')?.textContent?.includes(text), message),
  ])
  return performance.now() - start
}

const server = await BuiltServer.create()
const browser = await chromium.launch({ executablePath: findBrowser() })
const done = new AbortController()
try {
  const { admin, addAgent } = await startTeam(server)
  const context = await browser.newContext({ baseURL: server.url, viewport: { width: 1440, height: 900 } })
  await context.addCookies(await sessionCookies(server.url, admin))
  const page = await context.newPage()
  const agent = await addAgent({ policy: { max_pending: 2 * SESSIONS } })
  for (let index = 0; index < SESSIONS; index++) await seed(agent, index)
  const working = work(agent, done.signal)

  const pages = Object.entries(ROWS).map(([path, row]) => {
    const times: Record<keyof typeof TARGET_MS, number[]> = { open: [], move: [], change: [] }
    return { path, row, times }
  })
  for (const { path, row } of pages) await timeOpen(page, path, row)
  // The pages take turns, so that whatever else the machine does slows both alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const { path, row, times } of pages) {
      times.open.push(await timeOpen(page, path, row))
      for (let index = 0; index < EACH_ROUND.change; index++)
        times.change.push(await timeChange(page, agent, `Done ${path} ${round} ${index}.`))
      for (let index = 0; index < EACH_ROUND.move; index++) times.move.push(await timeMove(page))
    }
  }
  done.abort()
  await working
  const result = {
    live: (await admin.get('/sessions?limit=100')).body.items.length,
    pending: (await admin.get('/requests/counts')).body.mine,
    database: server.env.DATABASE_URL ? 'postgres' : 'embedded',
    machine: `${cpus().length} × ${cpus()[0]?.model}, Chromium ${browser.version()}`,
    pages: pages.map(({ path, times }) => ({
      path,
      open: spreadOf(times.open, TARGET_MS.open),
      move: spreadOf(times.move, TARGET_MS.move),
      change: spreadOf(times.change, TARGET_MS.change),
    })),
  }
  console.log(JSON.stringify(result, null, 2))
} finally {
  done.abort()
  await browser.close()
  await server.dispose()
}
