import type { Page } from '@playwright/test'
import { type GateCall, passGate, reportOutcome } from '../lib/contract/gate.ts'
import { createRequest, listRequests } from '../lib/contract/request-operations.ts'
import { gateShell } from '../lib/server/testing/gate.ts'
import { type E2eAgent, expect, expectAccessible, screenshot, test } from './fixtures/index.ts'

function gate(agent: E2eAgent, command: string, fields: Partial<GateCall> = {}) {
  const body = {
    call_id: crypto.randomUUID(),
    session: 'run',
    cwd: '/repo',
    tool: 'shell',
    args: { command },
    ...fields,
  }
  return agent.call(passGate, { body }).then((decision) => ({ ...decision, call_id: body.call_id }))
}

async function commit(agent: E2eAgent, times: number, outcome: { ok: boolean; error?: string }) {
  for (let n = 0; n < times; n += 1) {
    const { call_id } = await gate(agent, 'git commit -m step')
    await agent.call(reportOutcome, { body: { call_id, ...outcome } })
  }
}

async function waiting(agent: E2eAgent, kind: string) {
  const { items } = await agent.call(listRequests, { query: { status: 'pending' } })
  const found = items.filter((request) => request.kind === kind)
  expect(found).toHaveLength(1)
  return found[0]?.id
}

/** The page is never reloaded: the spectrum and the newest entry of the history follow by themselves. */
async function expectChange(page: Page, from: string, to: string, cause: string | RegExp) {
  const latest = page.getByRole('list', { name: 'Changes of level' }).getByRole('listitem').first()
  await expect(latest).toContainText(cause)
  await expect(latest).toContainText(new RegExp(`^${from}\\s*${to}`))
  await expect(page.getByRole('list', { name: 'Levels' }).locator('[aria-current]')).toContainText(new RegExp(`^${to}`))
}

test('one agent goes through every trigger, and its page shows each change and its cause', async ({
  page,
  newPage,
  admin,
  addAgent,
}) => {
  const agent = await addAgent({ name: 'Release bot' })
  await admin.post('/grants', { agent_id: agent.id, scopes: ['git.commit'], lasts: 'standing' })
  await page.goto(`/agents/${agent.id}`)
  const gauges = page.getByRole('list', { name: 'Next change' })
  const inbox = await newPage(admin)
  async function restore(shows: string) {
    await inbox.goto(`/requests/${await waiting(agent, 'restore')}`)
    await expect(inbox.getByText(shows).first()).toBeVisible()
    await inbox.getByRole('button', { name: 'Restore the level' }).click()
    await expectChange(page, 'Manual', 'Auto', 'Restored')
  }

  await test.step('successes in a row', async () => {
    await commit(agent, 9, { ok: true })
    await expect(gauges).toContainText('Successes in a row 9 of 10')
    await commit(agent, 1, { ok: true })
    await expectChange(page, 'Semi-auto', 'Auto', 'It succeeded 10 times in a row')
  })
  await test.step('failures in a row', async () => {
    await commit(agent, 2, { ok: false, error: 'index.lock exists' })
    await expect(gauges).toContainText('Failures in a row 2 of 3')
    await commit(agent, 1, { ok: false, error: 'index.lock exists' })
    await expectChange(page, 'Auto', 'Manual', 'It failed 3 times in a row')
    await restore('index.lock exists')
  })
  await test.step('a sensitive path', async () => {
    expect((await gate(agent, 'cat /prod/config.yml')).decision).toBe('pending')
    await expectChange(page, 'Auto', 'Manual', /A sensitive path.*\/prod/)
    await expect(page.getByRole('list', { name: 'Levels' })).toContainText('Pinned')
    await restore('/prod')
  })
  await test.step('low confidence asks, and leaves the level alone', async () => {
    const candidates = [{ label: 'Amend the last commit instead' }]
    const asked = await gate(agent, 'git commit -m unsure', { confidence: 0.6, candidates })
    expect(asked).toMatchObject({ decision: 'pending', level: 'auto' })
    await inbox.goto(`/requests/${asked.request_id}`)
    await expect(inbox.getByText('Amend the last commit instead')).toBeVisible()
  })
  await test.step('very low confidence', async () => {
    expect((await gate(agent, 'git commit -m guess', { confidence: 0.3 })).decision).toBe('deny')
    await expectChange(page, 'Auto', 'Manual', /Very low confidence.*0\.3/)
    await restore('0.3')
  })
  await test.step('calls in a minute, under a limit set in the policy form', async () => {
    await page.getByLabel('Calls a minute', { exact: true }).fill('5')
    await page.getByRole('button', { name: 'Save policy' }).click()
    await expect(gauges).toContainText(/Calls in the last minute \d of 5(?!0)/)
    await Promise.all(Array.from({ length: 5 }, () => gate(agent, 'ls')))
    await expectChange(page, 'Auto', 'Summary', 'Too many calls a minute')
    await admin.patch(`/agents/${agent.id}`, { policy: { calls_per_minute: 50 } })
  })
  await test.step('a summary that is denied', async () => {
    await gate(agent, 'npm install left-pad')
    await expect(gauges).toContainText('Steps not reviewed 1 of 25')
    await gate(agent, 'git push')
    await admin.post(`/requests/${await waiting(agent, 'summary')}/deny`)
    await expectChange(page, 'Summary', 'Semi-auto', 'A summary was not approved')
  })
  await test.step('a person sets, pins and caps it', async () => {
    await page.getByRole('button', { name: 'Set level' }).click()
    await page.getByRole('radio', { name: 'Summary' }).check()
    await page.getByLabel('Cap', { exact: true }).selectOption('Summary')
    await page.getByRole('button', { name: 'Save level' }).click()
    await expectChange(page, 'Semi-auto', 'Summary', 'Set by a person')
    expect((await admin.get(`/agents/${agent.id}`)).body).toMatchObject({ pinned: true, max_level: 'summary' })
  })

  await expect(page.getByRole('list', { name: 'Changes of level' }).getByRole('listitem')).toHaveCount(10)
  await expect(page.getByRole('img', { name: 'Level over time' }).locator('circle')).toHaveCount(10)
  await expectAccessible(page)
  await screenshot(page, 'agent')
})

test('a second agent’s repeat of a remembered question interrupts nobody', async ({ page, admin, addAgent }) => {
  const [first, second] = [await addAgent(), await addAgent()]
  const body = { dimension: 'information' as const, topic: 'canary-region', options: ['eu', 'us'] }
  const asked = await first.call(createRequest, { body: { ...body, question: 'Where should the canary run?' } })
  await page.goto(asked.url)
  await page.getByRole('radio', { name: 'us' }).check()
  await page.getByLabel('Remember this answer').check()
  await page.getByRole('button', { name: 'Send answer' }).click()
  expect((await first.get(`/requests/${asked.id}?wait=60`)).body.status).toBe('answered')

  const repeat = await second.call(createRequest, { body: { ...body, question: 'where should  the CANARY run?' } })
  expect(repeat.result).toMatchObject({ value: 'us', provenance: { source: 'memory', actor_id: admin.id } })
  expect((await admin.get(`/insights?agent_id=${second.id}`)).body.total).toMatchObject({
    interruptions: 0,
    saved_by_memory: 1,
  })
  await page.goto('/memory?q=canary')
  await expect(page.getByRole('list', { name: 'Kept answers' })).toContainText(
    /canary-region.*us.*Admin.*Saved 1 question/,
  )
  const search = page.getByLabel('Search memory')
  await search.fill('nothing like it')
  await search.blur()
  // The kind is drawn from the address alone, so it shows when the page has caught up with it.
  await page.getByLabel('Filter by kind').selectOption('fact')
  await expect(page.getByText('No fact matches “nothing like it”')).toBeVisible()
  await page.goBack()
  await page.goBack()
  await expect(search).toHaveValue('canary')
})

test('a member without release.publish neither sees the request as theirs nor can approve it', async ({
  newPage,
  addPerson,
  addAgent,
}) => {
  const [member, releaser] = [await addPerson('member'), await addPerson('member', ['release.publish'])]
  const agent = await addAgent({}, member)
  const consent = (question: string, scope: string) =>
    agent.call(createRequest, { body: { dimension: 'authority', question, scopes: [scope] } })
  const publish = await consent('Publish version 2.0?', 'release.publish')
  await consent('Push the release branch?', 'git.push')

  const page = await newPage(member)
  await page.goto('/inbox')
  const list = page.getByRole('list', { name: 'Requests' })
  await expect(list).toContainText('Push the release branch?')
  await expect(list).not.toContainText('Publish version 2.0?')
  await page.goto(publish.url)
  await expect(page.getByText('Your authority does not cover this')).toBeVisible()
  await expect(page.getByRole('button', { name: 'Allow once', disabled: false })).toHaveCount(0)
  expect((await member.post(`/requests/${publish.id}/approve`)).body).toMatchObject({
    status: 403,
    code: 'beyond_authority',
  })

  expect(publish.assignee_ids).toContain(releaser.id)
  expect((await releaser.post(`/requests/${publish.id}/approve`)).body.status).toBe('approved')
})

test('an owner is told of a rise, and restores a tightened session on the agent’s page', async ({
  page,
  admin,
  addAgent,
}) => {
  const agent = await addAgent({ policy: { tighten: 'session', success_limit: 1 } })
  await admin.post('/grants', { agent_id: agent.id, lasts: 'standing', scopes: ['shell.exec:make'] })
  await (await gateShell(agent, 'make')).report(true)
  await gateShell(agent, 'cat prod/a')
  await page.goto(`/agents/${agent.id}`)
  const told = page.getByRole('status').filter({ hasText: `${agent.name} may now do more unasked` })
  await expect(told).toContainText('from Semi-auto to Auto')
  await screenshot(page, 'rise')
  await page.getByRole('button', { name: 'Restore', exact: true }).click()
  await expect(page.getByText('is held on Manual')).toBeHidden()
  await told.getByRole('button', { name: 'Got it' }).click()
  await expect(told).toBeHidden()
})
