import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Page } from '@playwright/test'
import { PROMPT_LIMIT, SKELETONS } from '../lib/contract/context.ts'
import { testClient } from '../lib/server/testing/http.ts'
import { press, run } from './fixtures/inbox.ts'
import { expect, screenshot, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const confirm = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true }).click()

test('an agent is created with a cap, and its key is shown once, rotated and revoked', async ({
  page,
  server,
  admin,
}) => {
  const statusWith = async (key: string) => (await testClient(server.url, key).get('/context')).status
  await page.goto('/agents')
  await press(page, 'New agent')
  await page.getByLabel('Name').fill('Docs <b>writer</b>')
  await page.getByLabel('Cap', { exact: true }).selectOption('Summary')
  await inspect(page, 'agent-new')
  await press(page, 'Create agent')
  const key = await page.getByTestId('secret').locator('pre').innerText()
  await inspect(page, 'agent-key')
  const snippet = await page.getByRole('dialog').locator('pre', { hasText: 'curl' }).innerText()
  const { agent_id, status } = JSON.parse((await promisify(execFile)('sh', ['-c', snippet])).stdout)
  expect(status).toBe('pending')
  expect((await admin.get(`/agents/${agent_id}`)).body).toMatchObject({
    level: 'semi_auto',
    max_level: 'summary',
    pinned: false,
  })
  await press(page, 'Done')
  await expect(page.getByRole('row', { name: 'Docs <b>writer</b>' })).toContainText('1 waiting')

  await page.getByRole('link', { name: 'Docs <b>writer</b>' }).click()
  await press(page, 'Rotate key')
  expect(await page.content()).not.toContain(key)
  await confirm(page, 'Make a new key')
  const rotated = await page.getByTestId('secret').locator('pre').innerText()
  expect([await statusWith(key), await statusWith(rotated)]).toEqual([401, 200])
  await press(page, 'Done')
  await press(page, 'Revoke key')
  await confirm(page, 'Revoke key')
  await expect(page.getByText('No key')).toBeVisible()
  expect(await statusWith(rotated)).toBe(401)
})

test('a member pauses one agent or all, but cannot change its policy; an auditor only reads', async ({
  newPage,
  addAgent,
  addPerson,
}) => {
  const [one, other] = [await addAgent(), await addAgent()]
  const decisions = async () => [(await run(one, 'ls')).decision, (await run(other, 'ls')).decision]
  const page = await newPage(await addPerson('member'))
  await page.goto('/agents')
  await press(page, `Pause ${one.name}`)
  await expect(page.getByRole('row', { name: one.name }).getByText('Paused')).toBeVisible()
  expect(await decisions()).toEqual(['deny', 'allow'])
  await inspect(page, 'agents')
  await press(page, 'Pause all')
  await expect(page.getByText('All agents are paused')).toBeVisible()
  expect(await decisions()).toEqual(['deny', 'deny'])
  await page.goto('/settings/rules')
  await press(page, 'Resume all agents')
  await expect(page.getByText('All agents are paused')).toBeHidden()
  expect(await decisions()).toEqual(['deny', 'allow'])
  await page.goto(`/agents/${one.id}`)
  await expect(page.getByLabel('Failures in a row')).toBeDisabled()

  const audit = await newPage(await addPerson('auditor'))
  await audit.goto(`/agents/${other.id}`)
  await expect(audit.getByRole('table', { name: 'Live sessions' })).toContainText('/repo')
  await expect(audit.getByRole('main').getByRole('button')).toHaveCount(0)
})

test('the policy form names a bad value, and saves only what was changed', async ({
  page,
  newPage,
  admin,
  addAgent,
  addPerson,
}) => {
  const owner = await addPerson('member')
  const agent = await addAgent({}, owner)
  const policy = async () => (await admin.get(`/agents/${agent.id}`)).body.policy
  await page.goto(`/agents/${agent.id}`)
  await page.getByLabel('Ask below confidence').fill('7')
  await page.getByLabel('Sensitive paths').fill(' secrets \n\n**/*.pem\n')
  await press(page, 'Save policy')
  await expect(page.getByLabel('Ask below confidence')).toHaveAccessibleDescription(/Enter a number from 0 to 1/)

  const owners = await newPage(owner)
  await owners.goto(`/agents/${agent.id}`)
  await owners.getByLabel('Count reads').uncheck()
  await press(owners, 'Save policy')
  await expect(page.getByLabel('Count reads')).not.toBeChecked()

  await page.getByLabel('Ask below confidence').fill('0.8')
  await press(page, 'Save policy')
  await expect
    .poll(policy)
    .toMatchObject({ ask_below: 0.8, sensitive_paths: ['secrets', '**/*.pem'], count_reads: false })
})

test('tool rules and team rules change what the explain box and the gate say', async ({ newTeam, newPage }) => {
  const { server, admin, addAgent } = await newTeam()
  const page = await newPage(admin, { server })
  await test.step('a new team’s pages say what to do first', async () => {
    const firstWords = {
      agents: 'No agents yet',
      memory: 'Nothing is kept',
      insights: 'No calls or requests',
      'settings/rules': 'create an agent',
    }
    for (const [path, words] of Object.entries(firstWords)) {
      await page.goto(`/${path}`)
      await expect(page.getByText(words)).toBeVisible()
      await screenshot(page, `${path.replace('/', '-')}-empty`)
    }
  })
  const agent = await addAgent()
  await page.reload()
  const box = page.getByRole('form', { name: 'Explain a call' })
  const explanation = page.getByRole('status', { name: 'Explanation' })
  await box.getByLabel('Command').fill('npm test && git push')
  await press(page, 'Explain')
  await expect(explanation).toContainText(/It would ask a person.*git\.push.*High risk/)

  await press(page, 'Add a rule')
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Tool').fill('deploy_*')
  await expect(dialog).toContainText('counts as a read')
  await dialog.getByLabel('Required authority').fill('infra.change:{env}')
  await page.keyboard.press('Enter')
  await inspect(page, 'rule-new')
  await press(page, 'Save rule')
  await expect(page.getByRole('list', { name: 'Tool rules' })).toContainText('deploy_*')
  await box.getByLabel('Tool').fill('deploy_app')
  await expect(explanation).toBeEmpty()
  await box.getByLabel('Arguments').fill('{"env": ')
  await press(page, 'Explain')
  await expect(box.getByRole('alert')).toContainText('This is not valid JSON')
  await box.getByLabel('Arguments').fill('{"env": "staging"}')
  await press(page, 'Explain')
  await expect(explanation).toContainText('No grant covers infra.change:staging')

  await page.getByLabel('Scopes that need two people').fill('infra.change')
  await page.getByLabel('Trusted MCP servers').fill('files\n\n docs ')
  await page.getByLabel('Minutes before').fill('30')
  await press(page, 'Save team rules')
  await expect(page.getByText('Team rules saved')).toBeVisible()
  expect((await admin.get('/team')).body).toMatchObject({
    trusted_servers: ['files', 'docs'],
    escalate_after_seconds: 1800,
  })
  await press(page, 'Explain')
  await expect(explanation).toContainText('Two people must approve')
  await inspect(page, 'rules')

  const deploy = async () => (await agent.post('/gate/explain', { tool: 'deploy_app', args: { env: 'staging' } })).body
  await press(page, 'Edit the rule for deploy_*')
  await dialog.getByLabel('Forbid it').check()
  await press(page, 'Save rule')
  await expect.poll(deploy).toMatchObject({ decision: 'deny' })
  await press(page, 'Delete the rule for deploy_*')
  await confirm(page, 'Delete rule')
  await expect.poll(deploy).toMatchObject({ scopes: ['tool.call:deploy_app'] })
  expect((await admin.get('/requests')).body.items).toEqual([])
})

test('what a person adds, edits and forgets on the Memory page reaches beckon prompt', async ({
  page,
  server,
  addAgent,
}) => {
  const { key } = await addAgent()
  const prompt = (...args: string[]) => server.run(['prompt', ...args], { BECKON_KEY: key })
  await page.goto('/memory')
  await press(page, 'Add to memory')
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Topic').fill('replicas')
  await dialog.getByLabel('Kind').selectOption('Constraint')
  await dialog.getByLabel('Expires').selectOption('In 7 days')
  await dialog.getByLabel('Question').fill('How many replicas?')
  await dialog.getByLabel('Answer').fill('three')
  await inspect(page, 'memory-new')
  await press(page, 'Save')
  const row = page.getByRole('listitem').filter({ hasText: 'How many replicas?' })
  await expect(row).toContainText('three')

  await press(page, 'Edit replicas')
  await dialog.getByLabel('Read it as JSON').check()
  await press(page, 'Save')
  await expect(dialog.getByRole('alert')).toContainText('This is not valid JSON')
  await dialog.getByLabel('Answer').fill('1e999')
  await expect(dialog.getByRole('alert')).toBeHidden()
  await dialog.getByLabel('Answer').fill('3')
  await press(page, 'Save')
  await expect(dialog).toBeHidden()
  await expect(row).toContainText('Expires in 7 days')
  await inspect(page, 'memory')
  const texts = await Promise.all(SKELETONS.map(async (name) => (await prompt('--skeleton', name)).stdout))
  expect(new Set(texts).size).toBe(SKELETONS.length)
  for (const text of texts) {
    expect(text).toContain('- constraint on "replicas", asked "How many replicas?": 3\n')
    expect(text.length).toBeLessThan(PROMPT_LIMIT)
  }

  await press(page, 'Forget replicas')
  await confirm(page, 'Forget')
  await expect(row).toBeHidden()
  expect(JSON.parse((await prompt('--json')).stdout)).toMatchObject({
    level: 'semi_auto',
    prompt: expect.not.stringContaining('replicas'),
  })
  expect(await prompt('--skeleton', 'nope')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining(SKELETONS.join(', ')),
  })
})

test('Insights measures interruptions, and a suggestion applies only once a person accepts it', async ({
  page,
  admin,
  addAgent,
}) => {
  const agent = await addAgent()
  for (const command of ['ls', 'ls', 'ls', 'touch a', 'touch b', 'touch c']) await run(agent, command)
  for (const option of ['-u', '-q', '-v', '--atomic'])
    await admin.post(`/requests/${(await run(agent, `git push ${option} origin topic`)).request_id}/approve`)
  await page.goto('/insights')
  await page.getByLabel('Agent', { exact: true }).selectOption(agent.name)
  await expect(page).toHaveURL(new RegExp(agent.id))
  await expect(page.getByRole('definition').first()).toHaveText('40')
  const suggestions = page.getByRole('list', { name: 'Suggested grants' })
  await expect(suggestions).toContainText('Approved 4 times, never denied. It would have saved 4 prompts')
  await inspect(page, 'insights')
  const saved = page.getByRole('figure', { name: 'Prompts saved' })
  await saved.getByText('Show as a table').click()
  await expect(saved.getByRole('cell', { name: /[1-9]/ }).first()).toBeVisible()

  await press(page, 'Allow for 7 days')
  expect((await run(agent, 'git push origin topic')).decision).toBe('pending')
  await confirm(page, 'Grant')
  await expect(suggestions).toBeHidden()
  expect(await run(agent, 'git push origin topic')).toMatchObject({ decision: 'allow', rule: 'grant' })
})
