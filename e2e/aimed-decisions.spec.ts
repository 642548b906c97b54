import type { Page } from '@playwright/test'
import { ask, askConsent, button, card, heading, PHONE, read, rows, run, submitByKey } from './fixtures/inbox.ts'
import { expect, screenshot, test } from './fixtures/index.ts'

/** The decisions that the page sends from now on, each as `approve`, `answer`, `deny` or `decide`. */
function watchDecisions(page: Page): string[] {
  const sent: string[] = []
  page.on('request', (request) => sent.push(...(/(?<=\/)(?:approve|answer|deny|decide)$/.exec(request.url()) ?? [])))
  return sent
}

const command = (page: Page) => card(page).getByRole('textbox', { name: /command/i })

test('typing on after a question is withdrawn decides nothing else', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const destroy = await run(agent, 'terraform destroy', { urgency: 'high' })
  const question = await ask(agent, 'How many runs?')
  const sent = watchDecisions(page)
  await page.goto(`/requests/${question.id}?agent=${agent.id}`)
  await expect(rows(page)).toHaveCount(2)
  await card(page).getByRole('textbox').pressSequentially('Well, ')
  await agent.post(`/requests/${question.id}/cancel`)
  await expect(card(page)).toContainText('Withdrawn by the agent')
  await page.keyboard.type('ok, 2 runs')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(heading(page)).toHaveText(question.question)
  await expect(page.getByText('What you type is ignored')).toBeVisible()
  await screenshot(page, 'stray-keys')

  await page.keyboard.press('Escape')
  await page.keyboard.press('k')
  await submitByKey(page, 'Allow once')
  expect((await read(agent, destroy.request_id)).result?.authority_grants).toMatchObject([{ lasts: 'once' }])
  expect(sent).toEqual(['approve'])
})

test('the submit key follows the choice that was made last', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const push = await run(agent, 'git push --force', { urgency: 'high' })
  const question = await ask(agent, 'Which region?', { options: ['eu', 'us'] })
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(heading(page)).toContainText('git push')
  await page.keyboard.press('d')
  await page.keyboard.press('Escape')
  await submitByKey(page, 'Deny')
  expect((await read(agent, push.request_id)).status).toBe('denied')

  await expect(heading(page)).toHaveText(question.question)
  await page.keyboard.press('d')
  await card(page).getByRole('radio', { name: 'us', exact: true }).click()
  await submitByKey(page, 'Send answer')
  expect((await read(agent, question.id)).result?.value).toBe('us')
})

test('a colleague’s edit stops a decision that was begun before it', async ({ page, admin, addAgent, addPerson }) => {
  const [agent, colleague] = [await addAgent(), await addPerson('member', ['rollout.*'])]
  await admin.post('/tool-rules', { tool: 'rollout', required_authority: ['rollout.run'], approvals: 2 })
  const { request_id, request_url } = await run(agent, '', { tool: 'rollout', args: { env: 'staging' } })
  const sent = watchDecisions(page)
  await page.goto(request_url ?? '')
  await button(page, 'Add a note').click()
  await page.keyboard.type('Staging is fine.')
  await colleague.post(`/requests/${request_id}/approve`, { args: { env: 'production' } })
  await expect(card(page)).toContainText('This request changed while you were deciding.')
  await page.keyboard.press('ControlOrMeta+Enter')
  await screenshot(page, 'changed')
  expect(sent).toEqual([])

  await button(page, 'I have read it again').click()
  const { revision } = await read(agent, request_id, 0)
  const approval = page.waitForRequest(/approve$/)
  await submitByKey(page, 'Allow once')
  expect((await approval).postDataJSON()).toMatchObject({ revision })
  expect((await read(agent, request_id)).result?.args).toEqual({ env: 'production' })
})

test('a selection neither passes over an edit nor takes the keys of the card', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const install = await run(agent, 'npm install left-pad', { urgency: 'high' })
  const question = await ask(agent, 'Which name?')
  await askConsent(agent, 'Install the linter?', { urgency: 'low' })
  const sent = watchDecisions(page)
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(rows(page)).toHaveCount(3)
  await page.keyboard.type('xe')
  await command(page).fill('npm install zod')
  await expect(page.getByText('One of these has your edit')).toBeVisible()
  await expect(button(page, 'Allow each once…')).toBeDisabled()

  await rows(page).nth(1).click()
  await card(page).getByRole('textbox').fill('Lighthouse')
  await submitByKey(page, 'Send answer')
  expect((await read(agent, question.id)).result?.value).toBe('Lighthouse')

  await expect(heading(page)).toHaveText('Install the linter?')
  await agent.post(`/requests/${install.request_id}/cancel`)
  await expect(page.getByText('0 selected')).toBeVisible()
  await submitByKey(page, 'Allow once')
  await button(page, 'Deny').click()
  await expect.poll(() => sent).toEqual(['answer', 'deny'])
})

test('terms and stakes belong to the action as it is edited', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const { request_id, request_url } = await run(agent, 'rm build/a.js')
  await page.goto(request_url ?? '')
  const widen = page.getByRole('checkbox', { name: 'Delete anything in /repo/build.' })
  await widen.check()
  await button(page, 'Edit').click()
  await command(page).fill('rm build/b.js')
  await expect(card(page)).toContainText('/repo/build/b.js')
  await expect(widen).toBeChecked()

  await page.route('**/preview', (route) => route.abort())
  await command(page).fill('git push --force')
  await expect(card(page)).toContainText('cannot be reached')
  await expect(card(page)).not.toContainText(/Effects|High risk|Calls within/)
  await expect(button(page, 'Allow for this session, as edited')).toBeDisabled()
  await screenshot(page, 'unchecked-edit')
  await page.unroute('**/preview')

  await command(page).fill('rm src/c.js')
  await expect(card(page)).toContainText('your terms were reset')
  await button(page, 'Allow once, as edited').click()
  const { result } = await read(agent, request_id)
  expect(result?.authority_grants).toMatchObject([{ lasts: 'once', scopes: [expect.stringContaining('src/c.js')] }])
})

test('nothing is decided while the connection is lost', async ({ page, addAgent }) => {
  const agent = await addAgent()
  await askConsent(agent, 'Install the linter?')
  const sent = watchDecisions(page)
  await page.route('**/events', (route) => route.abort())
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(page.getByText('Connection lost.')).toBeVisible()
  await button(page, 'Allow once').click()
  await expect(card(page)).toContainText('nothing was sent')
  await button(page, 'Select many').click()
  await button(page, 'Select all').click()
  await button(page, 'Allow each once…').click()
  await button(page, 'Allow 1 request').click()
  await expect(page.getByRole('dialog')).toContainText('nothing was sent')
  expect(sent).toEqual([])
})

test('on a phone Deny first offers a reason, and its toast leaves the next card clear', async ({
  admin,
  addAgent,
  newPage,
}) => {
  const agent = await addAgent()
  const first = await askConsent(agent, 'First?')
  await askConsent(agent, 'Second?')
  await askConsent(agent, 'Third?')
  const page = await newPage(admin, PHONE)
  await page.goto(`/inbox?agent=${agent.id}`)
  await rows(page).first().tap()
  await button(page, 'Deny').tap()
  await page.getByLabel('Note to the agent').fill('Not today.')
  await button(page, 'Deny').tap()
  expect(await read(agent, first.id)).toMatchObject({ status: 'denied', result: { comment: 'Not today.' } })
  await expect(heading(page)).toHaveText('Second?')
  await button(page, 'Allow once').tap()
  const toast = await page.locator('[aria-live] > div', { hasText: 'Revoke' }).boundingBox()
  await expect(heading(page)).toHaveText('Third?')
  const next = await card(page).boundingBox()
  await screenshot(page, 'toast')
  expect(toast && next && toast.y + toast.height <= next.y).toBe(true)
})

test('the arrows scroll an unfolded diff', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const changes = [{ path: '/etc/app.conf', diff: '+line\n'.repeat(112) }]
  await run(agent, '', { tool: 'edit_files', args: { changes }, urgency: 'high' })
  await run(agent, '', { tool: 'send_mail', args: { to: 'ann@example.com', body: 'Dear Ann,\n\nIt is done.' } })
  await page.goto(`/inbox?agent=${agent.id}`)
  await button(page, 'Show 100 hidden lines').click()
  const pane = card(page).locator('.overflow-y-auto')
  await pane.evaluate((element) => element.scrollTo(0, 0))
  await page.keyboard.press('ArrowDown')
  await expect.poll(() => pane.evaluate((element) => element.scrollTop)).toBeGreaterThan(0)
  await expect(button(page, 'Fold')).toBeFocused()
  await page.keyboard.press('j')
  await expect(card(page).getByRole('figure')).toContainText('Dear Ann, It is done.')
  await screenshot(page, 'lines')
})
