import { sessionCookies } from './fixtures/browser.ts'
import { ask, button, card, rows } from './fixtures/inbox.ts'
import { expect, screenshot, test } from './fixtures/index.ts'

test('a snoozed request returns to an inbox that was left open', async ({ page, admin, addAgent }) => {
  const agent = await addAgent()
  const request = await ask(agent, 'Rename the project?')
  await page.goto(`/inbox?agent=${agent.id}`)
  const snooze = (ms: number) => admin.post(`/requests/${request.id}/snooze`, { until: new Date(Date.now() + ms) })
  await expect(rows(page)).toHaveCount(1)
  await snooze(3_600_000)
  await expect(rows(page)).toHaveText([/Snoozed/])
  await page.reload()
  await expect(page.getByText('No request matches')).toBeVisible()
  await snooze(3000)
  await expect(rows(page)).toHaveText([/Rename the project/])
})

test('a row says how long its agent has waited, and the time left once that is short', async ({ page, addAgent }) => {
  const agent = await addAgent()
  await ask(agent, 'Which region should the new cluster go in?', { timeout_ms: 30 * 60_000 })
  const { created_at } = await ask(agent, 'Whenever you can?')
  await page.clock.setFixedTime(Date.parse(created_at) + 25 * 60_000)
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(rows(page)).toHaveText([/waiting 25 min · 5 min left/, /waiting 25 minAgent/])
  await screenshot(page, 'waiting')
})

test('a draft outlasts its tab, is its writer’s alone, and goes at sign-out', async ({
  server,
  addAgent,
  addPerson,
  newPage,
}) => {
  const [writer, other] = [await addPerson('member'), await addPerson('member')]
  const request = await ask(await addAgent({}, writer), 'What shall it be called?')
  const closed = await newPage(writer)
  const browser = closed.context()
  await closed.goto(request.url)
  await card(closed).getByRole('textbox').fill('Lighthouse')
  await closed.close()

  const page = await browser.newPage()
  const answer = card(page).getByRole('textbox')
  await page.goto(request.url)
  await expect(answer).toHaveValue('Lighthouse')
  await answer.fill('Lighthouse II')
  for (const [person, draft] of [
    [other, ''],
    [writer, 'Lighthouse II'],
  ] as const) {
    await browser.addCookies(await sessionCookies(server.url, person))
    await page.reload()
    await expect(answer).toHaveValue(draft)
  }

  await button(page, writer.name).click()
  await button(page, 'Sign out').click()
  await expect(page).toHaveURL(/sign-in/)
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain('Lighthouse')
})
