import { busyDay } from './fixtures/busy-day.ts'
import { ask, askConsent, button, card, heading, PHONE, read, rows, run } from './fixtures/inbox.ts'
import { expect, screenshot, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

test('a newcomer goes from the empty inbox to a first answer, and loses nothing while the server is down', async ({
  newTeam,
  newPage,
}) => {
  const { server, admin, addAgent } = await newTeam()
  const page = await newPage(admin, { server })
  await page.goto('/')
  await expect(page.getByText('Waiting for the first agent')).toBeVisible()
  await inspect(page, 'first-run')
  await button(page, 'Send a test request').click()
  await card(page).getByRole('radio').first().check()
  await button(page, 'Send answer').click()
  await expect(page.getByText('Answered', { exact: true })).toBeVisible()
  await expect(page.getByText('Waiting for the first agent')).toBeVisible()

  const agent = await addAgent()
  const request = await ask(agent, 'What shall the release be called?')
  await expect(heading(page)).toHaveText(request.question)
  await expect(page).toHaveTitle('(1) Inbox · Beckon')
  await card(page).getByRole('textbox').fill('Lighthouse')

  await server.stop()
  await expect(page.getByText('Connection lost.')).toBeVisible()
  await button(page, 'Send answer').click()
  await expect(card(page).getByText('Beckon cannot be reached')).toBeVisible()
  await screenshot(page, 'lost-connection')
  await page.getByRole('link', { name: 'Done' }).click()
  await expect(page.getByText('The inbox could not be loaded')).toBeVisible()
  await page.getByRole('link', { name: 'For me' }).click()

  await server.start()
  await expect(page.getByText('Connection lost.')).toBeHidden()
  expect((await read(agent, request.id, 0)).status, 'a failed answer is not sent later').toBe('pending')
  await page.reload()
  await expect(card(page).getByRole('textbox')).toHaveValue('Lighthouse')
  await button(page, 'Send answer').click()
  expect((await read(agent, request.id)).result?.value).toBe('Lighthouse')
  await expect(page.getByText('Nothing needs you')).toBeVisible()
  await expect(page).toHaveTitle('Inbox · Beckon')
  await screenshot(page, 'all-done')

  await server.stop()
  // The second shows if the stop cuts off a read of the list.
  await expect(page.getByText(/Not connected|The inbox could not be loaded/)).toBeVisible()
  await expect(page.getByText('Nothing needs you')).toBeHidden()
})

test('on a phone, a link leads through sign-in to its request, which is decided there', async ({
  addAgent,
  addPerson,
  newPage,
}) => {
  const person = await addPerson('member')
  const agent = await addAgent({}, person)
  const push = await run(agent, `git push origin ${'a-very-long-branch-name-'.repeat(5)}`)
  const question = await ask(agent, 'Which region?', { options: ['eu', 'us'], urgency: 'low' })
  const page = await newPage(null, PHONE)
  await page.goto(push.request_url ?? '')
  await page.getByLabel('Email').fill(person.email)
  await page.getByLabel('Password', { exact: true }).fill(person.password)
  await button(page, 'Sign in').tap()

  await expect(button(page, 'Allow once')).toBeInViewport({ ratio: 1 })
  expect((await button(page, 'Allow once').boundingBox())?.height).toBeGreaterThanOrEqual(48)
  await button(page, 'Back to the list').tap()
  await expect(rows(page)).toHaveCount(2)
  await screenshot(page, 'list')
  await rows(page).first().tap()
  await button(page, 'Allow once').tap()
  await card(page).getByRole('radio', { name: 'us', exact: true }).tap()
  await button(page, 'Send answer').tap()
  await expect(page.getByText('Nothing needs you')).toBeVisible()
  expect((await read(agent, push.request_id)).status).toBe('approved')
  expect((await read(agent, question.id)).result?.value).toBe('us')

  await button(page, 'Menu').tap()
  await button(page, person.name).tap()
  await page.getByLabel('Theme').selectOption('dark')
  await button(page, 'Sign out').tap()
  await expect(page).toHaveURL(/sign-in/)
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
})

test('a request settled elsewhere says by whom, in place', async ({ page, addAgent, addPerson }) => {
  const [agent, colleague] = [await addAgent(), await addPerson('member')]
  const first = await askConsent(agent, 'Install left-pad?')
  await askConsent(agent, 'Install right-pad?')
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(heading(page)).toHaveText(first.question)
  await colleague.post(`/requests/${first.id}/deny`, { comment: 'Use padStart.' })
  await expect(card(page).getByText(`Denied by ${colleague.name}`)).toBeVisible()
  await expect(card(page).getByText('Use padStart.')).toBeVisible()
  await expect(rows(page).first()).toContainText(`Denied by ${colleague.name}`)
  await expect(button(page, 'Allow once')).toBeHidden()
  await screenshot(page, 'settled-elsewhere')
  await page.keyboard.press('j')
  await expect(rows(page)).toHaveText([/right-pad/])
})

test('an expiry is never shown as a person’s decision', async ({ page, addAgent }) => {
  const request = await askConsent(await addAgent(), 'Install it quickly?', { timeout_ms: 1000 })
  await page.goto(request.url)
  await expect(card(page).getByText('Expired unanswered')).toBeVisible()
})

test('more time is offered near the deadline, unless the agent set it', async ({ page, admin, addAgent }) => {
  const agent = await addAgent()
  const open = await ask(agent, 'Whenever you can?')
  const fixed = await ask(agent, 'By tomorrow?', { timeout_ms: 86_400_000 })
  await page.clock.setFixedTime(Date.parse(open.expires_at) - 240_000)
  await page.goto(open.url)
  await expect(card(page)).toContainText('Expires unanswered in 4 min')
  await button(page, 'Give it another day').click()
  await expect.poll(async () => (await read(agent, open.id, 0)).expires_at > fixed.expires_at).toBe(true)
  await page.goto(fixed.url)
  await expect(card(page)).toContainText('Expires unanswered in')
  await expect(button(page, 'Give it another day')).toBeHidden()
  expect((await admin.post(`/requests/${fixed.id}/extend`)).status).toBe(409)
  expect((await agent.post(`/requests/${open.id}/extend`)).status).toBe(403)
})

test('an agent’s text loads nothing and hides nothing', async ({ page, addAgent }) => {
  const request = await ask(await addAgent(), 'Pay the \u202Einvoice?', {
    url: 'https://bank.example.com@pаy.example.com/login',
    context: '**Due.** <b>raw</b> ![chart](https://example.com/x.png) [your bank](https://other.example.com/)',
  })
  await page.goto(request.url)
  await expect(heading(page)).toHaveText('Pay the U+202Einvoice?')
  await expect(card(page)).toContainText('Due. <b>raw</b> [Image not loaded: chart] your bank (other.example.com)')
  await expect(card(page).locator('img, b')).toHaveCount(0)
  await expect(card(page)).toContainText('Do this at xn--py-7kc.example.com')
  await screenshot(page, 'out-of-band')
  await button(page, 'I have done it').click()
  await expect(page.getByText('Answered', { exact: true })).toBeVisible()
})

test('each reason for calling shows in its own way', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const cases = [
    [{ reason: 'irreversible' }, 'Irreversible. The next step cannot be taken back.'],
    [{ reason: 'unexpected_state' }, 'Unexpected state. The agent found things other than it expected.'],
    [{ reason: 'policy_boundary' }, 'See its policy'],
    [{ reason: 'repeated_failures', recent_errors: ['ECONNREFUSED db:5432'] }, 'Recent errorsECONNREFUSED db:5432'],
    [
      { reason: 'low_confidence', confidence: 0.6, candidates: [{ label: 'Roll back', confidence: 0.35 }] },
      'Roll back35% sure',
    ],
  ] as const
  for (const [fields] of cases)
    await ask(agent, `How shall I go on (${fields.reason})?`, JSON.parse(JSON.stringify(fields)))
  await page.goto(`/inbox?agent=${agent.id}`)
  for (const [fields, shown] of cases) {
    await rows(page).filter({ hasText: fields.reason }).click()
    await expect(card(page)).toContainText(shown)
    await expect(card(page)).toContainText('You own this agent.')
    await screenshot(page, fields.reason)
  }
})

test('a remembered answer spares the next agent’s question', async ({ page, addAgent }) => {
  const question = ['Which test runner do we use?', { topic: 'test-runner' }] as const
  const agent = await addAgent()
  const request = await ask(agent, ...question)
  await page.goto(request.url)
  await card(page).getByRole('textbox').fill('vitest')
  await page.getByRole('checkbox', { name: 'Remember this answer' }).check()
  await page.getByLabel('Keep as').selectOption('constraint')
  await screenshot(page, 'remember')
  await button(page, 'Send answer').click()
  expect((await read(agent, request.id)).result?.info_updates).toMatchObject([{ kind: 'constraint', value: 'vitest' }])
  const repeat = await ask(await addAgent(), ...question)
  await page.goto(repeat.url)
  await expect(card(page)).toContainText('Answered from memory')
})

test('“For me” holds what reached you, and a request can be handed on', async ({
  page,
  addAgent,
  addPerson,
  newPage,
}) => {
  const member = await addPerson('member')
  const agent = await addAgent()
  const install = await askConsent(agent, 'Install the linter?')
  await askConsent(agent, 'Publish 2.0?', { scopes: ['release.publish'] })
  const theirs = await newPage(member)
  await theirs.goto(`/inbox?agent=${agent.id}&view=all`)
  await rows(theirs).filter({ hasText: 'Publish' }).click()
  await expect(card(theirs)).toContainText('Your authority does not cover this.')
  await expect(button(theirs, 'Allow once')).toBeDisabled()
  await theirs.getByRole('link', { name: 'For me' }).click()
  await expect(theirs.getByText('No request matches')).toBeVisible()

  await page.goto(`/requests/${install.id}?agent=${agent.id}`)
  await button(page, 'Hand on').click()
  await screenshot(page, 'hand-on')
  await page
    .getByRole('dialog')
    .getByRole('button', { name: `${member.name} Has the authority` })
    .click()
  await expect(rows(theirs)).toHaveText([/Install the linter.*Handed to you/])
  await expect(heading(page)).toHaveText('Publish 2.0?')
})

test('an auditor sees everything and has no controls', async ({ addAgent, addPerson, newPage }) => {
  const agent = await addAgent()
  await run(agent, 'git push')
  const page = await newPage(await addPerson('auditor'))
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(card(page)).toContainText('Push to a remote repository')
  await expect(card(page).getByRole('button')).toHaveCount(0)
  await expect(button(page, 'Select many')).toBeHidden()
})

test('a banner shows while all agents are paused', async ({ page, admin }) => {
  await page.goto('/requests/req_missing')
  await expect(page.getByText('There is no such request')).toBeVisible()
  await admin.patch('/team', { paused: true })
  await button(page, 'Resume agents').click()
  await expect(page.getByText('All agents are paused.')).toBeHidden()
  expect((await admin.get('/team')).body.paused).toBe(false)
})

test('a 900 px window holds 13 rows', async ({ newTeam, newPage }) => {
  const team = await newTeam()
  await busyDay(team)
  const page = await newPage(team.admin, {
    server: team.server,
    viewport: { width: 1440, height: 900 },
    deviceScaleFactor: 2,
  })
  await page.goto('/inbox')
  await expect(rows(page).nth(12)).toBeInViewport({ ratio: 1 })
  await expect(card(page)).toContainText('Releases 2 other waiting calls.')
  await expect(card(page).getByRole('link', { name: /Denied by Admin/ })).toBeVisible()
  // This is the picture in docs/images.
  if (process.env.BECKON_SCREENSHOTS) await page.screenshot({ path: `${process.env.BECKON_SCREENSHOTS}/inbox.png` })
})
