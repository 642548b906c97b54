import { askConsent, button, card, heading, PHONE, read, run } from './fixtures/inbox.ts'
import { expect, expectAccessible, screenshot, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'
import { TOPIC_PUSH } from './fixtures/push.ts'

test('the card shows who, what, the stakes, the terms and the deadline without scrolling', async ({
  page,
  addAgent,
}) => {
  const agent = await addAgent()
  const command = ['git push ma\u200Bin', ...Array.from({ length: 14 }, (_, line) => `echo line ${line + 2}`)].join(
    '\n',
  )
  const call = { call_id: 'long' }
  await page.goto((await run(agent, command, call)).request_url ?? '')
  for (const text of [
    agent.name,
    'Push to a remote repository',
    'Not contained',
    'It cannot be undone.',
    'This exact action, once',
    'Denied automatically in',
  ]) {
    await expect(card(page).getByText(text)).toBeInViewport({ ratio: 1 })
  }
  const action = card(page).getByRole('figure')
  await expect(action).toContainText('git push maU+200Bin')
  await expect(action).not.toContainText('line 15')
  await screenshot(page, 'approval')
  await button(page, 'Show 3 hidden lines').click()
  await expect(action).toContainText('line 15')
  await expectAccessible(page)

  await button(page, 'Allow once').click()
  await expect(page.getByRole('link', { name: 'Receipt', exact: true })).toHaveAttribute('href', /^\/receipts\/./)
  expect((await run(agent, command, call)).decision).toBe('allow')
  expect((await run(agent, command)).decision).toBe('pending')
})

test('a push shows its commits and offers its branch, and the grant then reads as a sentence', async ({
  page,
  admin,
  addAgent,
}) => {
  const agent = await addAgent()
  const push = { facts: { pushes: [TOPIC_PUSH], exit: {} }, required_authority: ['sandbox.leave'] }
  const asked = await run(agent, 'git push', push)
  await page.goto(asked.request_url ?? '')
  for (const text of [
    'The branch retry-uploads on origin',
    '2 commits: 4 files, +120 −18.',
    'For this session, it may push',
    'Denied automatically in',
  ])
    await expect(card(page).getByText(text)).toBeInViewport({ ratio: 1 })
  await inspect(page, 'push')
  await page.keyboard.press('4')
  await expect(card(page)).toContainText('until this session ends')
  await expect(card(page)).not.toContainText('narrower')
  await screenshot(page, 'push-offer')
  await button(page, 'Allow for this session').click()
  await read(agent, asked.request_id)
  expect((await run(agent, 'git push', push)).decision).toBe('allow')

  const exit = { hooks: ['.husky/pre-push'] }
  await page.goto((await run(agent, 'docker compose up && git push', { ...push, facts: { exit } })).request_url ?? '')
  await expect(card(page)).toContainText(/Full access.*hooks would run outside too: .husky.pre-push/)
  await screenshot(page, 'leaving')

  const scopes = ['git.commit', ...['npm', 'node', 'make', 'cargo', 'go'].map((name) => `shell.exec:${name}`)]
  await admin.post('/grants', { agent_id: agent.id, lasts: 'standing', scopes })
  await page.goto(`/grants?agent_id=${agent.id}`)
  await expect(page.getByText('May change the local git repository, and run 5 programs.')).toBeVisible()
  await expect(page.getByText('shell.exec:npm')).toBeHidden()
  await page.getByText('6 scopes').click()
  await expect(page.getByText('shell.exec:npm')).toBeVisible()
  await inspect(page, 'grant-sentences')
})

test('the wider scope says how many calls it releases, and can be revoked from the card', async ({
  page,
  addAgent,
}) => {
  const agent = await addAgent()
  const first = await run(agent, 'rm build/a.js')
  await run(agent, 'rm build/b.js', { call_id: 'b' })
  await run(agent, 'rm src/c.js', { call_id: 'c' })
  await page.goto(first.request_url ?? '')
  await expect(
    page.getByRole('checkbox', { name: 'Delete anything in /repo. Releases 2 other waiting calls.' }),
  ).toBeVisible()
  await page.getByRole('checkbox', { name: 'Delete anything in /repo/build. Releases 1 other waiting call.' }).check()
  await screenshot(page, 'widen')
  await button(page, 'Allow for this session').click()
  await read(agent, first.request_id)
  expect((await run(agent, 'rm build/b.js', { call_id: 'b' })).decision).toBe('allow')
  expect((await run(agent, 'rm src/c.js', { call_id: 'c' })).decision).toBe('pending')

  await page.goto(first.request_url ?? '')
  await expect(card(page)).toContainText('Approved by Admin')
  await screenshot(page, 'approved')
  await button(page, 'Revoke').click()
  await expect(card(page)).toContainText('revoked')
  expect((await run(agent, 'rm build/d.js')).decision).toBe('pending')
})

test('scopes, time and uses can be adjusted, within one’s authority', async ({ addAgent, addPerson, newPage }) => {
  const member = await addPerson('member')
  const agent = await addAgent({}, member)
  const request = await askConsent(agent, 'Install what the build needs?')
  const page = await newPage(member)
  await page.goto(request.url)
  await button(page, 'Adjust…').click()
  await page.getByLabel('Scopes', { exact: true }).fill('payment.send')
  await page.keyboard.press('Enter')
  await page.getByLabel('Time', { exact: true }).fill('90')
  await page.getByLabel('Unit').selectOption('minute')
  await page.getByLabel('Uses', { exact: true }).fill('3')
  await button(page, 'Use these terms').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('payment.send')
  await inspect(page, 'adjust')
  await button(page, 'Remove payment.send').click()
  await button(page, 'Use these terms').click()
  await expect(card(page)).toContainText('up to 3 times for 90 minutes')
  await button(page, 'Allow for 90 minutes').click()
  const { result, settled_at } = await read(agent, request.id)
  const [grant] = result?.authority_grants ?? []
  expect(grant).toMatchObject({ scopes: ['package.install'], max_uses: 3 })
  expect(Date.parse(grant?.expires_at ?? '') - Date.parse(settled_at ?? '')).toBe(90 * 60_000)
})

test('an edit shows before and after and its new effects, and Enter in it approves nothing', async ({
  page,
  addAgent,
}) => {
  const agent = await addAgent()
  const asked = await run(agent, 'git push --force', { call_id: 'push' })
  await page.goto(asked.request_url ?? '')
  await expect(card(page)).toContainText('Discard git work or history')
  await page.keyboard.press('e')
  await card(page)
    .getByRole('textbox', { name: /command/i })
    .fill('git push origin topic')
  await page.keyboard.press('Enter')
  await expect(card(page)).toContainText('-git push --force+git push origin topic')
  await expect(card(page)).not.toContainText('Discard git work or history')
  expect((await read(agent, asked.request_id, 0)).status).toBe('pending')
  await inspect(page, 'edit')
  await button(page, 'Allow once, as edited').click()
  await read(agent, asked.request_id)
  expect(await run(agent, 'git push --force', { call_id: 'push' })).toMatchObject({
    decision: 'allow',
    args: { command: 'git push origin topic' },
  })
})

test('a file edit is shown as its diff, and what cannot be analysed is offered only once', async ({
  page,
  addAgent,
}) => {
  const agent = await addAgent()
  const changes = [{ path: '/etc/app.conf', diff: '@@ -1,2 +1,2 @@\n host = db\n-port = 5432\n+port = 6432' }]
  await page.goto((await run(agent, '', { tool: 'edit_files', args: { changes } })).request_url ?? '')
  await expect(card(page).getByRole('figure')).toContainText('-port = 5432+port = 6432')
  await inspect(page, 'diff')
  await page.goto((await run(agent, 'eval "$STEP"')).request_url ?? '')
  await expect(card(page)).toContainText('Beckon cannot tell whether it can be undone.')
  await expect(card(page).getByRole('radio')).toHaveCount(0)
})

test('the card says so when silence will approve', async ({ page, addAgent }) => {
  const agent = await addAgent({ policy: { on_timeout: 'by_urgency' } })
  await page.goto((await run(agent, 'npm install', { urgency: 'low', timeout_ms: 3_600_000 })).request_url ?? '')
  await expect(card(page)).toContainText('Approved automatically in')
})

test('under a two-person rule the second person sees the first one’s edit', async ({
  page,
  admin,
  addAgent,
  addPerson,
  newPage,
}) => {
  const second = await addPerson('member', ['launch.*'])
  await admin.post('/tool-rules', { tool: 'launch', required_authority: ['launch.rocket'], approvals: 2 })
  const agent = await addAgent()
  const asked = await run(agent, '', { tool: 'launch', args: { target: 'moon', crew: 3 } })
  const phone = await newPage(second, PHONE)
  for (const each of [page, phone]) await each.goto(asked.request_url ?? '')
  await expect(card(phone)).toContainText('Two people must approve: 0 of 2')

  await button(page, 'Edit').click()
  await card(page)
    .getByRole('textbox', { name: /target/i })
    .fill('orbit')
  await button(page, 'Allow once, as edited').click()
  await expect(card(page)).toContainText('You have approved. A second person must approve too.')
  await expect(button(page, 'Allow once')).toBeDisabled()
  await expect(heading(page)).toContainText('launch')

  await expect(card(phone)).toContainText('Admin approved the edited action')
  await expect(card(phone).getByRole('figure')).toContainText('"target": "orbit"')
  await screenshot(phone, 'two-person')
  await button(phone, 'Allow once').tap()
  expect((await read(agent, asked.request_id)).result).toMatchObject({
    approved: true,
    args: { target: 'orbit', crew: 3 },
  })
  await expect(card(page)).toContainText(`Approved by Admin and ${second.name}`)
})

test('a summary lists its steps, and a tightened level is restored from its card', async ({
  page,
  admin,
  addAgent,
}) => {
  const agent = await addAgent({ level: 'summary' })
  await run(agent, 'npm install zod')
  await agent.post('/sessions/end', { session: 'run-1' })
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(card(page)).toContainText('1 step that already ran')
  await screenshot(page, 'summary')
  await button(page, 'Approve these steps').click()
  await expect(card(page)).toBeHidden()

  for (const call_id of ['a', 'b', 'c']) {
    await run(agent, 'pytest', { call_id, session: 'run-2' })
    await agent.post('/outcomes', { call_id, ok: false, error: `No module named ${call_id}` })
  }
  await expect(card(page)).toContainText('No module named c')
  await expect(card(page)).toContainText('The agent goes back to Summary')
  await screenshot(page, 'restore')
  await button(page, 'Restore the level').click()
  await expect.poll(async () => (await admin.get(`/agents/${agent.id}`)).body.level).toBe('summary')
})

test('a card works when the tab can store no draft', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const request = await askConsent(agent, 'Install the formatter?')
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('The storage is full.', 'QuotaExceededError')
    }
  })
  await page.goto(request.url)
  await button(page, 'Add a note').click()
  await page.getByLabel('Note to the agent').fill('Not yet.')
  await button(page, 'Deny').click()
  expect((await read(agent, request.id)).result?.comment).toBe('Not yet.')
})
