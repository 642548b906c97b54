import { button, heading, rows } from './fixtures/inbox.ts'
import { expect, spawnCli, test } from './fixtures/index.ts'

test('the demo fills an inbox, and its agents go on with what is decided there', async ({ newPage }) => {
  test.slow()
  // The demo must keep off the database that the environment names.
  const demo = spawnCli(['demo', '--port', '0'], { env: { DATABASE_URL: 'postgres://127.0.0.1:1/real' } })
  const [, url, email, password] = await demo.printed(/listening on (\S+)\nSign in as (\S+) with the password (\S+)\n/)
  const page = await newPage(null, { viewport: { width: 1280, height: 700 }, deviceScaleFactor: 1.5 })
  await page.goto(`${url}/sessions`)
  await page.getByLabel('Email').fill(email)
  await page.getByLabel('Password').fill(password)
  await button(page, 'Sign in').click()

  await expect(page.getByRole('link', { name: /^Review: / })).toHaveCount(3)
  await expect(page.getByText('Edit src/cart.ts')).toBeVisible()
  // This is the picture in the README.
  if (process.env.BECKON_SCREENSHOTS) await page.screenshot({ path: `${process.env.BECKON_SCREENSHOTS}/sessions.png` })
  await page.getByRole('link', { name: 'Review: Cart totals' }).click()
  await expect(heading(page)).toHaveText('Edit src/cart.ts')
  await button(page, 'Allow once').click()
  await demo.printed(/Repair agent: The total is now summed in cents/)
  await expect(page).toHaveURL(`${url}/sessions`)
  await page.getByRole('link', { name: /^Inbox/ }).click()
  for (const text of ['checkout changes', 'Which region', 'Review the 3 steps', 'rm -r docs/v1', 'Call refund'])
    await expect(rows(page).filter({ hasText: text })).toBeVisible()

  const read = async (path) => (await page.request.get(`${url}/api/v1${path}`)).json()
  const { items } = await read('/sessions')
  expect(items.map(({ state }) => state).sort()).toEqual(['finished', 'waiting', 'waiting', 'waiting', 'working'])
  const { total, by_day } = await read('/insights')
  expect(total.interruptions_per_100_calls).toBeLessThan(30)
  expect(by_day.filter(({ calls }) => calls > 0).length).toBeGreaterThan(12)
  expect(await read('/audit/chain?after=0')).toMatchObject({ fault: null })

  await page.close()
  demo.child.kill('SIGINT')
  expect(await demo.exited).toMatchObject({ code: 0, stderr: '' })
})
