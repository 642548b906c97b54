import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { busyDay } from './fixtures/busy-day.ts'
import { expect, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const APP = join(import.meta.dirname, '..', 'app')
const routes = readdirSync(APP, { recursive: true, encoding: 'utf8' })
  .map((file) => file.split(/[\\/]/))
  .filter((parts) => parts.at(-1) === 'page.tsx')
  .map(
    (parts) =>
      `/${parts
        .slice(0, -1)
        .filter((part) => !part.startsWith('('))
        .join('/')}`,
  )

/** Pages that only lead to another, which is checked under its own name. */
const REDIRECTS = ['/', '/settings']
/** Seen signed out, from a link that the last test makes, or phone.spec.ts. */
const BY_LINK = ['/setup', '/invite', '/reset', '/pair']
const SIGNED_IN = [
  '/inbox',
  '/requests/[id]',
  '/sessions',
  '/sessions/[id]',
  '/grants',
  '/receipts',
  '/receipts/[id]',
  '/audit',
  '/agents',
  '/agents/[id]',
  '/people',
  '/people/[id]',
  '/memory',
  '/insights',
  '/settings/account',
  '/settings/notifications',
  '/settings/channels',
  '/settings/rules',
  '/settings/keys',
]
const PUBLIC = ['/sign-in', '/reference']

async function check(page: Page, address: string, name: string): Promise<void> {
  await test.step(name, async () => {
    await page.goto(address)
    await expect(page.getByRole('heading', { level: 1 }).filter({ hasNotText: /^Beckon$/ })).toBeAttached()
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0)
    await expect(page.getByText(/could not be loaded|stopped working/)).toHaveCount(0)
    if (name !== '/no-such-page') await expect(page).toHaveTitle(/ · Beckon$/)
    await inspect(page, `page${name.replace(/\W+/g, '-')}`)
  })
}

test('every page under app/ is listed here', () => {
  expect(routes).toContain('/inbox')
  expect([...REDIRECTS, ...BY_LINK, ...SIGNED_IN, ...PUBLIC]).toEqual(expect.arrayContaining(routes))
})

test('every signed-in page passes axe in both themes and fits 320 px', async ({ newTeam, newPage }) => {
  test.slow()
  const team = await newTeam()
  const { agent, approved, pending } = await busyDay(team)
  const ids: Record<string, string | undefined> = {
    '/requests/[id]': pending.id,
    '/receipts/[id]': approved.result?.consent_receipt?.id,
    '/agents/[id]': agent.id,
    '/sessions/[id]': (await agent.get('/sessions')).body.items[0].id,
    '/people/[id]': team.admin.id,
  }
  const page = await newPage(team.admin, { server: team.server })
  for (const route of routes.filter((each) => SIGNED_IN.includes(each))) {
    await check(page, route.replace('[id]', ids[route] ?? ''), route)
  }
  await check(page, `/requests/${approved.id}?view=all&status=settled`, '/requests/settled')
})

test('every signed-out page passes axe in both themes and fits 320 px', async ({
  server,
  admin,
  addPerson,
  newServer,
  newPage,
}) => {
  const page = await newPage(null)
  for (const route of [...PUBLIC, '/no-such-page']) await check(page, route, route)
  await check(page, (await admin.post('/invitations', {})).body.url, '/invite')
  const { stdout } = await server.run(['reset-password', '--email', (await addPerson('member')).email])
  await check(page, /\/reset\?\S+/.exec(stdout)?.[0] ?? '', '/reset')
  const fresh = await newServer()
  await fresh.start()
  await check(page, await fresh.setupLink(), '/setup')
})
