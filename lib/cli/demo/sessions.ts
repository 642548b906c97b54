import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { createGrant } from '../../contract/grants.ts'
import type { Player, Stage } from './stage.ts'

/** A coding session. It plays its first minutes while the clock is set back, and returns the rest of its work. */
type Session = (stage: Stage) => Promise<() => Promise<void>>

const CONTAINED = { facts: { contained: true } }
const changed = (
  commits: number,
  ...files: [string, number, number][]
): Parameters<Player['beckon']['reportSession']>[0] => ({
  changes: { commits, files: files.map(([path, added, removed]) => ({ path, added, removed })) },
})

async function read({ use }: Player, ...paths: string[]): Promise<void> {
  for (const path of paths) await use('read_file', { path })
}

/** Takes one instruction after another, until the session ends. */
async function listen({ beckon, say, shell }: Player): Promise<void> {
  for await (const { text, from } of beckon.messages()) {
    say(`${from ? 'Beckon' : 'You'} said: ${text}`)
    for (const command of ['git status', 'git diff --stat', 'npm test'])
      await sleep(1500).then(() => shell(command, CONTAINED))
    await beckon.reportSession({ state: 'finished', message: 'I am only a script. A real agent would have done that.' })
  }
}

async function finish(player: Player, message: string): Promise<void> {
  player.say(message)
  await player.beckon.reportSession({ state: 'finished', message })
  await listen(player)
}

const STEPS = ['npx playwright test checkout --repeat-each 20', 'grep -rn waitForTimeout e2e', 'git diff e2e']
const BUSY_STEPS = 150

/** Stays at work for a quarter of an hour, under a grant for its branch. */
const flaky: Session = async ({ admin, cast }) => {
  const [session, branch] = ['flaky-checkout', 'fix/flaky-checkout']
  const player = await cast({ name: 'Test agent' }, session)
  const { id, beckon, shell } = player
  await beckon.reportSession({ prompt: 'Find out why the checkout test is flaky in CI, and fix it', branch })
  await read(player, 'e2e/checkout.spec.ts', 'playwright.config.ts')
  const scopes = [`git.push:origin/${branch}`, 'git.commit']
  await admin(createGrant, { body: { agent_id: id, session, scopes, lasts: 'session' } })
  await shell('git commit -am "Wait for the basket, not for a second"')
  await beckon.reportSession(changed(1, ['e2e/checkout.spec.ts', 14, 9]))
  return async () => {
    for (let step = 0; step < BUSY_STEPS; step++) {
      await shell(STEPS[step % STEPS.length] ?? '', CONTAINED)
      for (const { text } of await beckon.takeMessages({ waitSeconds: 6 })) player.say(`I take note: ${text}`)
    }
    await finish(player, 'The test raced the basket’s first load. It now passes 200 times in a row.')
  }
}

const SEARCH_DONE = `Search now forgives typos: “blutooth” finds 38 products, where it found none.

- Added a trigram index on \`products.name\`, with its migration.
- Exact matches still rank first.
- All **214 tests** pass, 9 of them new.

Shall I open a pull request, or do the category filter first?`

/** Has finished, and waits for its next task. */
const search: Session = async ({ admin, cast }) => {
  const session = 'fuzzy-search'
  const player = await cast({ name: 'Search agent' }, session)
  const { id, beckon, shell, use } = player
  await beckon.reportSession({ prompt: 'Make product search tolerate typos', branch: 'feat/fuzzy-search' })
  await read(player, 'src/search/query.ts', 'src/search/rank.ts', 'prisma/schema.prisma')
  await shell('grep -rn ILIKE src')
  await use('write_file', { path: 'src/search/fuzzy.ts', content: 'export const THRESHOLD = 0.3\n' })
  await shell('npm test', { ...CONTAINED, error: 'rank.test.ts: expected the exact match to come first' })
  await use('write_file', { path: 'src/search/rank.ts', content: 'export const EXACT_BOOST = 2\n' })
  await shell('npm test', CONTAINED)
  await admin(createGrant, { body: { agent_id: id, session, scopes: ['git.commit'], lasts: 'session' } })
  await shell('git commit -am "Forgive typos in search"')
  const files = changed(
    1,
    ['src/search/fuzzy.ts', 64, 0],
    ['src/search/rank.ts', 18, 7],
    ['src/search/rank.test.ts', 52, 2],
  )
  await beckon.reportSession({ state: 'finished', message: SEARCH_DONE, ...files })
  return () => listen(player)
}

const PLAN = `## Saved baskets

A signed-in customer keeps their basket across devices.

1. Add a \`baskets\` table, keyed by customer.
2. At sign-in, **merge** the browser's basket into the saved one. The larger count wins.
3. Save on each change, through \`PUT /basket\`.
4. Drop baskets that are untouched for 90 days.

Guests are unaffected, and no existing column changes.`

/** Plans first, and goes by the notes that it gets. */
const baskets: Session = async ({ cast }) => {
  const player = await cast({ name: 'Feature agent' }, 'saved-baskets')
  const { beckon, use } = player
  await beckon.reportSession({ prompt: 'Let customers keep their basket across devices', branch: 'feat/saved-baskets' })
  await read(player, 'src/cart.ts', 'src/auth/sign-in.ts')
  return async () => {
    let reply = await beckon.proposePlan(PLAN)
    while (reply.value === 'revise')
      reply = await beckon.proposePlan(`${PLAN}\n\n**Changed as you asked:** ${reply.comment ?? 'nothing.'}`)
    if (reply.value !== 'approve') return finish(player, 'I leave the baskets as they are.')
    await use('write_file', { path: 'src/baskets.ts', content: 'export const KEPT_DAYS = 90\n' })
    await beckon.reportSession(changed(0, ['src/baskets.ts', 88, 0]))
    await finish(player, 'Baskets are saved, as planned.')
  }
}

const releasePlan = z.object({
  version: z.enum(['2.4.1', '2.5.0', '3.0.0']).meta({ title: 'Version' }),
  headline: z.string().min(1).max(80).meta({ title: 'Headline', description: 'The first line of the release notes.' }),
  announce: z.array(z.enum(['changelog', 'blog', 'newsletter'])).meta({ title: 'Announce in', uniqueItems: true }),
  canary_percent: z.int().min(0).max(100).default(10).meta({ title: 'Canary share, in percent' }),
})

/** A form, then steps under a grant, then a push that asks. */
const release: Session = async ({ admin, cast }) => {
  const player = await cast({ name: 'Release agent' }, 'release-2026')
  const { id, beckon, say, shell } = player
  await beckon.reportSession({ prompt: 'Cut a release with the checkout changes', branch: 'main' })
  await admin(createGrant, { body: { agent_id: id, scopes: ['shell.exec:npm', 'git.commit'], lasts: 'standing' } })
  for (const command of ['git log --oneline v2.4.0..HEAD', 'npm test', 'npm run build']) await shell(command)
  return async () => {
    const plan = await beckon.ask({
      dimension: 'capabilities',
      question: 'How should we release the checkout changes?',
      context:
        'There are **14 commits** since 2.4.0.\n\n- Gift cards are new.\n- `GET /cart` gains a field, and loses none.\n- All tests pass.',
      topic: 'releases',
      schema: releasePlan,
    })
    if (plan.status !== 'answered') return finish(player, 'Then there is no release today.')
    const { version, headline } = plan.value
    say(`I prepare ${version}: ${headline}`)
    await shell(`git commit -am "Release ${version}" && git tag v${version}`)
    const isOut = (await shell(`git push origin main v${version}`)) && (await shell('npm publish --access public'))
    await finish(player, isOut ? `${version} is out.` : `${version} is tagged, and not published.`)
  }
}

const DIFF = `@@ -12,5 +12,6 @@ export function total(lines: Line[]): number {
   let sum = 0
-  for (const line of lines) sum += line.price * line.count
-  return sum
+  // Whole cents, so that 0.1 + 0.2 never reaches an invoice.
+  for (const line of lines) sum += Math.round(line.price * 100) * line.count
+  return sum / 100
 }`

/** Three red runs put the agent on manual, where even an edit is shown first. */
const repair: Session = async ({ cast }) => {
  const player = await cast({ name: 'Repair agent', level: 'auto', pinned: false }, 'fix-rounding')
  const { beckon, use, shell } = player
  await beckon.reportSession({ prompt: 'Cart totals are off by a cent. Fix the rounding', branch: 'fix/rounding' })
  for (const total of ['30.299999', '30.300001', '30.29'])
    await shell('npx vitest run cart', { error: `cart.test.ts: expected ${total} to be 30.3` })
  return async () => {
    const edited = await use('edit_files', { changes: [{ path: 'src/cart.ts', diff: DIFF }] })
    if (edited) await beckon.reportSession(changed(0, ['src/cart.ts', 3, 2]))
    await finish(player, edited ? 'The total is now summed in cents.' : 'The total is still off.')
  }
}

export const SESSIONS: Session[] = [flaky, search, release, baskets, repair]
