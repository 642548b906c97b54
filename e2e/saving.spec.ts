import type { Page } from '@playwright/test'
import { SUGGESTIONS } from '../lib/contract/insights.ts'
import { gateShell } from '../lib/server/testing/gate.ts'
import { expect, expectAccessible, screenshot, test } from './fixtures/index.ts'

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const notSaved = (page: Page) => page.getByRole('alert').filter({ hasText: 'Not saved' })

test('a typed scope is saved by one click, a refused one stops the save, and Explain follows the rules', async ({
  newTeam,
  newPage,
}) => {
  const { server, admin, addAgent, addPerson } = await newTeam()
  await addAgent()
  const page = await newPage(admin, { server })
  await page.goto('/settings/rules')
  const rules = async () => (await admin.get('/tool-rules')).body.items

  await button(page, 'Add a rule').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Tool', { exact: true }).fill('pay')
  await dialog.getByLabel('Required authority').fill('payment.send: {account}')
  await button(page, 'Save rule').click()
  await expect(dialog.getByRole('alert')).toHaveText('A space follows the colon. Remove it.')
  await expect(dialog.getByLabel('Required authority')).toBeFocused()
  await dialog.getByLabel('Required authority').fill('network.external:{host}')
  await button(page, 'Save rule').dblclick()
  await expect(dialog).toBeHidden()
  expect(await rules()).toMatchObject([{ tool: 'pay', required_authority: ['network.external:{host}'] }])

  await page.getByLabel('Scopes that need two people').fill('git.push')
  await button(page, 'Save team rules').click({ delay: 100 })
  await expect(page.getByText('Team rules saved.')).toBeVisible()
  expect((await admin.get('/team')).body.two_person_scopes).toEqual(['git.push'])
  await expect(button(page, 'Remove git.push')).toBeVisible()

  await page.getByLabel('Tool', { exact: true }).fill('Bash')
  await page.getByLabel('Command').fill('git push')
  await page.getByLabel('Confidence').fill('0.6')
  await button(page, 'Explain').click()
  const explanation = page.getByRole('status', { name: 'Explanation' })
  await expect(explanation).toContainText('Two people must approve it.')
  await admin.post('/tool-rules', { tool: 'Bash', forbid: true })
  await expect(explanation).toContainText('The tool rule for Bash')
  await screenshot(page, 'saving-rules')

  await admin.patch('/team', { paused: true })
  const member = await newPage(await addPerson('member'), { server })
  await member.goto('/settings/rules')
  await expect(member.getByText('until an admin resumes them')).toBeVisible()
  await expect(member.getByRole('button', { name: /^Resume/ })).toHaveCount(0)
})

test('a stale profile brings back no authority, and loses nothing that was typed', async ({
  page,
  admin,
  addPerson,
}) => {
  const { id } = await addPerson('member', ['git.push', 'git.commit'])
  const authority = async () => (await admin.get(`/people/${id}`)).body.authority
  await page.goto(`/people/${id}`)
  await page.getByLabel('Scope to add').fill('release.publish')
  await admin.send('PUT', `/people/${id}/profile`, { authority: ['git.commit'] })
  await button(page, 'Save profile').dblclick()
  await expect(notSaved(page)).toContainText('Authority is now: git.commit')
  expect(await authority()).toEqual(['git.commit'])
  await expectAccessible(page)
  await screenshot(page, 'saving-profile')
  await button(page, 'Keep my changes').click()
  await expect(button(page, 'Remove git.push')).toBeHidden()
  await button(page, 'Save profile').click()
  await expect(page.getByText('Profile saved')).toBeVisible()
  expect(await authority()).toEqual(['git.commit', 'release.publish'])
})

test('a kept answer follows a colleague where it is untouched, and conflicts where it is not', async ({
  page,
  admin,
}) => {
  const { id } = (await admin.post('/memories', { kind: 'fact', topic: 'stale-region', value: 'eu' })).body
  await page.goto('/memory?q=stale-')
  await button(page, 'Edit stale-region').click()
  const answer = page.getByLabel('Answer', { exact: true })
  await answer.fill('mine')
  await admin.patch(`/memories/${id}`, { topic: 'stale-zone' })
  await expect(page.getByLabel('Topic', { exact: true })).toHaveValue('stale-zone')
  await admin.patch(`/memories/${id}`, { value: 'theirs' })
  await button(page, 'Save').click()
  await expect(notSaved(page)).toContainText('Answer is now: theirs')
  await expect(answer).toHaveValue('mine')
  await screenshot(page, 'saving-memory')
  await button(page, 'Discard my changes').click()
  await expect(answer).toHaveValue('theirs')
  await answer.fill('again')
  await admin.send('DELETE', `/memories/${id}`)
  await button(page, 'Save').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('There is no kept answer')
  await expect(answer).toHaveValue('again')
})

test('a grant of a pattern says what it leaves out, and is made once', async ({ page, admin, addAgent }) => {
  const agent = await addAgent()
  await page.goto(`/grants?agent_id=${agent.id}`)
  await button(page, 'Grant in advance').click()
  await page.getByLabel('Scopes').fill('git.*')
  const leftOut = 'Does not cover git.push or git.destructive'
  await expect(page.getByRole('dialog')).toContainText(leftOut)
  await screenshot(page, 'saving-grant-dialog')
  await button(page, 'Grant').dblclick()
  await expect(page.getByRole('table')).toContainText(leftOut)
  expect((await admin.get(`/grants?agent_id=${agent.id}`)).body.items).toHaveLength(1)
  await screenshot(page, 'saving-grants')
})

test('two presses on a suggestion make one grant', async ({ page, admin, addAgent }) => {
  const agent = await addAgent()
  for (let count = 0; count < SUGGESTIONS.minApprovals; count++) {
    const call = await gateShell(agent, 'npm test')
    await admin.post(`/requests/${call.request_id}/approve`, {})
    await call.again()
  }
  await page.goto(`/insights?agent_id=${agent.id}`)
  await page.getByRole('listitem').filter({ hasText: agent.name }).getByRole('button', { name: 'Allow for' }).dblclick()
  const sent: string[] = []
  page.on('request', (request) => request.method() === 'POST' && sent.push(request.url()))
  // Both come before the page is drawn again.
  await button(page, 'Grant').evaluate((grant: HTMLElement) => [grant.click(), grant.click()])
  await expect(page.getByText('Granted for')).toBeVisible()
  expect(sent).toHaveLength(1)
  expect((await admin.get(`/grants?agent_id=${agent.id}&status=active`)).body.items).toHaveLength(1)
})
