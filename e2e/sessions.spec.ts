import { Beckon } from '../lib/client/beckon.ts'
import { getRequest } from '../lib/contract/request-operations.ts'
import { MESSAGE_LENGTH } from '../lib/contract/sessions.ts'
import { ask, button, card, heading, PHONE, press, rows, run } from './fixtures/inbox.ts'
import { expect, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const box = (page) => page.getByRole('textbox', { name: 'Message to the agent' })

test('from a phone, a session’s plan is approved, and it gets its next task through a restart', async ({
  newTeam,
  newPage,
  pageProblems,
}) => {
  const { admin, addAgent, server } = await newTeam()
  const beckon = new Beckon({ url: server.url, key: (await addAgent()).key, session: 'run', cwd: '/repo' })
  await beckon.reportSession({ prompt: 'Add <b>dark</b> mode', branch: 'dark' })
  const page = await newPage(admin, { server, ...PHONE })
  await page.goto('/sessions')

  const first = beckon.proposePlan('1. Add **two** themes')
  await page.getByRole('link', { name: 'Review: Add <b>dark</b> mode' }).click()
  await expect(card(page).locator('li strong')).toHaveText('two')
  await expect(card(page)).toContainText('The agent is waiting')
  await press(page, 'Send it back')
  await page.getByLabel('Note to the agent').fill('Only one')
  await press(page, 'Send it back')
  expect(await first).toMatchObject({ value: 'revise', comment: 'Only one' })
  const second = beckon.proposePlan('1. Add one theme')
  await expect(page).toHaveURL('/sessions')
  await page.getByRole('link', { name: /^Inbox/ }).tap()
  await rows(page).filter({ hasText: 'Add <b>dark</b> mode' }).click()
  await press(page, 'Approve the plan')
  expect((await second).value).toBe('approve')

  await beckon.reportSession({ state: 'finished', message: 'It is dark now.' })
  await rows(page).filter({ hasText: 'It is dark now.' }).click()
  await expect(heading(page)).toHaveText('Finished: Add <b>dark</b> mode')
  const taken = beckon.takeMessages()
  await box(page).fill('Now push it')
  await server.stop()
  await press(page, 'Send')
  await expect(page.getByText('Still trying')).toBeVisible()
  await server.start()
  expect(await taken).toMatchObject([{ text: 'Now push it' }])
  await expect(card(page)).toHaveCount(0)
  expect(await beckon.takeMessages({ waitSeconds: 0 })).toEqual([])
  // The browser logs the calls that met the restart.
  pageProblems.length = 0
})

test('the Sessions page is live, puts who needs the person first, and steers by keyboard', async ({
  newTeam,
  newPage,
}) => {
  const { admin, addAgent, addPerson, server } = await newTeam()
  const agent = await addAgent()
  const report = (session, fields) => agent.post('/sessions/report', { session, ...fields })
  const page = await newPage(admin, { server })
  await page.goto('/sessions')
  await expect(page.getByText('No session is running')).toBeVisible()
  await inspect(page, 'sessions-empty')
  for (const name of ['One', 'Two', 'Three']) await report(name, { prompt: `Task ${name}` })
  const titles = page.locator('[data-session]')
  await expect(titles).toHaveText(['Task Three', 'Task Two', 'Task One'])
  await page.keyboard.press('j')

  await report('Two', { state: 'finished', message: 'All done' })
  await run(agent, 'git push', { session: 'One' })
  await expect(titles).toHaveText(['Task One', 'Task Two', 'Task Three'])
  await expect(titles.last()).toBeFocused()
  await inspect(page, 'sessions')
  for (const key of ['k', 'r']) await page.keyboard.press(key)
  await expect(box(page)).toBeFocused()
  await box(page).fill('x'.repeat(MESSAGE_LENGTH + 1))
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByRole('alert').filter({ hasText: 'at most' })).toBeVisible()
  expect(await box(page).inputValue()).toHaveLength(MESSAGE_LENGTH + 1)
  await box(page).fill('Do more')
  await page.keyboard.press('ControlOrMeta+Enter')
  await page.keyboard.press('ControlOrMeta+Enter')
  const timeline = page.getByRole('list', { name: 'Timeline' })
  await expect(timeline).toContainText(/Task Two.*All done.*Not delivered yet.*Do more/s)
  expect((await agent.get('/messages?session=Two')).body.items).toMatchObject([{ text: 'Do more' }])

  for (const key of ['Escape', 'p']) await page.keyboard.press(key)
  await expect(button(page, 'Resume')).toBeVisible()
  expect((await run(agent, 'ls', { session: 'Two' })).decision).toBe('deny')
  await expect(timeline).toContainText('This session is paused')
  await inspect(page, 'session-paused')

  const other = await newPage(await addPerson('admin'), { server })
  await other.goto(page.url())
  await expect(other.getByRole('list', { name: 'Timeline' })).toContainText('Only the agent’s owner can read this')
  await expect(other.locator('main')).not.toContainText(/Task Two|All done|Do more/)
  await expect(box(other)).toHaveCount(0)

  // A colleague ends the session while its owner writes to it.
  await box(page).fill('One more thing')
  await press(other, 'End session Two')
  await press(other, 'End session')
  await expect(page.getByText('This session has ended.')).toBeVisible()
  await expect(page.locator('main')).toContainText('One more thing')
})

test('a card says when its agent stops waiting, and no option moves', async ({ addAgent, admin, newPage }) => {
  const agent = await addAgent()
  const { id, url } = await ask(agent, 'Which region?', { options: ['eu', 'us'] })
  const gone = new AbortController()
  const poll = agent.call(getRequest, { params: { id }, query: { wait: 60 }, signal: gone.signal }).catch(() => {})
  const page = await newPage(admin, PHONE)
  await page.goto(url)
  await expect(card(page)).toContainText('The agent is waiting')
  const option = card(page).getByRole('radio').first()
  const before = await option.boundingBox()
  gone.abort()
  await poll
  await expect(card(page)).toContainText(/The agent stopped waiting.*only if it comes back/)
  expect(await option.boundingBox()).toEqual(before)
})
