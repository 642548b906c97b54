import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { press } from './fixtures/inbox.ts'
import { type E2eAgent, expect, runCli, scratchDir, screenshot, type Team, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

const shell = async (agent: E2eAgent, call_id: string, command: string, session = 'nightly') =>
  (await agent.post('/gate', { call_id, session, cwd: '/repo', tool: 'shell', args: { command } })).body

/** An agent that read, was refused a deletion, and pushed twice under a session grant of five uses. */
async function busyAgent({ addAgent, admin }: Team, name: string) {
  const agent = await addAgent({ name })
  await shell(agent, 'read', 'git status')
  await admin.post(`/requests/${(await shell(agent, 'delete', 'rm -rf /srv/data')).request_id}/deny`, {})
  const { request_id } = await shell(agent, 'push-1', 'API_TOKEN=swordfish git push origin main')
  const approval = {
    grant: { scopes: ['git.push'], lasts: 'session', max_uses: 5 },
    args: { command: 'git push origin next' },
    comment: 'Not to main.',
  }
  const { result } = (await admin.post(`/requests/${request_id}/approve`, approval)).body
  await shell(agent, 'push-1', 'API_TOKEN=swordfish git push origin main')
  await agent.post('/outcomes', { call_id: 'push-1', ok: true })
  await shell(agent, 'push-2', 'git push --tags')
  await agent.post('/outcomes', { call_id: 'push-2', ok: false, error: 'The remote hung up.' })
  return { ...agent, receiptId: result.consent_receipt.id, grantId: result.authority_grants[0].id }
}

test('the Grants page grants, shortens, shows uses, ends a session and revokes', async ({ page, team }) => {
  const agent = await busyAgent(team, 'Deploy bot')
  await page.goto(`/grants?agent_id=${agent.id}`)
  const dialog = page.getByRole('dialog')
  for (const scope of ['package.install', 'network.external:example.com']) {
    await page.getByRole('button', { name: 'Grant in advance' }).click()
    await dialog.getByLabel('Scopes').fill(scope)
    await dialog.getByRole('button', { name: 'Add scope' }).click()
    await dialog.getByLabel('Uses in all').fill('10')
    if (scope === 'package.install') await inspect(page, 'grant-dialog')
    await dialog.getByRole('button', { name: 'Grant', exact: true }).click()
    await expect(page.getByRole('row', { name: scope })).toContainText('0 of 10 used')
  }
  await inspect(page, 'grants')

  const push = page.getByRole('row', { name: /git\.push/ }).first()
  await push.getByRole('button', { name: 'Shorten' }).click()
  await dialog.getByLabel('Uses in all').fill('9')
  await dialog.getByRole('button', { name: 'Shorten' }).click()
  await expect(dialog.getByLabel('Uses in all')).toHaveAttribute('aria-invalid', 'true')
  await dialog.getByLabel('Uses in all').fill('3')
  await dialog.getByRole('button', { name: 'Shorten' }).click()
  await push.getByRole('button', { name: '2 of 3 used' }).click()
  await expect(dialog.getByRole('row', { name: /git push --tags/ })).toContainText('The remote hung up.')
  await screenshot(page, 'grant-uses')
  await page.keyboard.press('Escape')

  await page.getByRole('button', { name: 'End session' }).click()
  await dialog.getByRole('button', { name: 'End session' }).click()
  await expect(push).toBeHidden()
  await page.getByRole('button', { name: 'Revoke its grants' }).click()
  await dialog.getByRole('button', { name: 'Revoke all' }).click()
  await expect(page.getByText('It holds no grants.')).toBeVisible()
  expect(await shell(agent, 'install', 'npm install zod')).toMatchObject({ decision: 'pending' })

  await page.getByRole('link', { name: 'Ended' }).click()
  await expect(push).toContainText('Session ended')
  await inspect(page, 'grants-ended')
})

test('an auditor follows a receipt and the trail, and is offered no change', async ({ team, newPage }) => {
  const agent = await busyAgent(team, 'Nightly build')
  const page = await newPage(await team.addPerson('auditor'))
  await page.goto('/grants')
  await expect(page.getByRole('table', { name: 'Grants of Nightly build' })).toBeVisible()
  await expect(page.getByRole('button', { name: /Revoke|Shorten|End session|Grant in advance/ })).toHaveCount(0)

  await page.goto('/receipts')
  await expect(page.getByRole('table', { name: 'Receipts' })).toBeVisible()
  await inspect(page, 'receipts')
  await page.getByRole('row', { name: 'Nightly build' }).getByRole('link').click()
  await expect(page.getByRole('figure', { name: 'The exact action' })).toContainText('git push origin next')
  await expect(page.getByRole('row', { name: /git push --tags/ })).toContainText('Failed')
  await expect(page.getByRole('main')).not.toContainText('swordfish')
  await inspect(page, 'receipt')

  await page.goto('/audit')
  const events = page.getByRole('list', { name: 'Events' }).getByRole('group')
  await page.getByRole('button', { name: 'Check all' }).click()
  await expect(page.getByText('The chain verifies')).toBeVisible()
  await inspect(page, 'audit')
  await page.getByLabel('Agent').selectOption('Nightly build')
  await page.getByLabel('Decision').selectOption('allow')
  await page.getByLabel('Scope').fill('git.*')
  await page.keyboard.press('Enter')
  await page.getByLabel('From').fill('2020-01-31')
  await expect(page).toHaveURL(/agent_id=.*decision=allow.*scope=git\.\*.*from=2020-01-3/)
  await page.reload()
  await expect(events).toHaveText([/git push --tags/, /git push origin next/])

  await events.first().getByText('git push --tags').click()
  await expect(events.first()).toContainText('Rule that decided')
  await inspect(page, 'audit-event')
  await page.getByRole('link', { name: 'Session timeline' }).click()
  await expect(events.first()).toContainText('Session started')
  await expect(events.filter({ hasText: 'Approved' })).toContainText('With edited arguments')
  await screenshot(page, 'audit-timeline')

  await team.admin.post(`/grants/${agent.grantId}/revoke`)
  await expect(events.last()).toContainText('Grant revoked')
  await events.getByText('Grant created').click()
  await page.getByRole('link', { name: 'What could it do then?' }).click()
  await expect(page.getByRole('row', { name: /git\.push/ })).toContainText('0 of 5 used')
  await inspect(page, 'audit-moment')
  await page.getByLabel('Moment').fill('2020-01-31T09:00')
  await expect(page.getByText('Nightly build did not exist yet')).toBeVisible()

  await page.goto('/audit?session=none')
  await expect(page.getByText('No events match these filters')).toBeVisible()
  await screenshot(page, 'audit-empty')
})

test('from a commit to its proof, on paper and offline, and still after an erasure', async ({
  page,
  team,
  server,
  admin,
}) => {
  const agent = await team.addAgent({ name: 'Release bot' })
  const tip = '7be41d09'.repeat(5)
  const commits = [{ id: tip, subject: 'Round the totals' }]
  const found = {
    remote: 'origin',
    address: 'git@example.com:shop.git',
    ref: 'main',
    forced: false,
    commits_first: false,
  }
  const facts = { pushes: [{ step: '/repo origin main', ...found, tip, commit_count: 1, commits }] }
  const call = {
    call_id: 'push',
    session: 'totals',
    cwd: '/repo',
    tool: 'shell',
    args: { command: 'git push origin main' },
    facts,
  }
  const { request_id } = (await agent.post('/gate', call)).body
  await team.admin.post(`/requests/${request_id}/approve`, { comment: 'Agreed with Jordan.' })
  await agent.post('/gate', call)
  await agent.post('/outcomes', { call_id: 'push', ok: true })

  await page.goto('/audit')
  await page.getByRole('searchbox').fill('jordan')
  await expect(page.getByRole('list', { name: 'Events' }).getByRole('group')).toHaveText([/git push origin main/])
  await page.goto('/receipts')
  await page.getByRole('searchbox').fill('7be41d0')
  await expect(page).toHaveURL(/q=7be41d0/)
  await expect(page.getByRole('table', { name: 'Receipts' }).getByRole('link')).toHaveCount(1)
  await page.getByRole('table', { name: 'Receipts' }).getByRole('link').click()
  const cwd = scratchDir()
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Proof' }).click()
  await (await download).saveAs(join(cwd, 'page.json'))
  await page.emulateMedia({ media: 'print' })
  await expect(page.getByRole('navigation').or(page.getByRole('button'))).toHaveCount(0)
  await expect(page.getByText('Round the totals').first()).toBeVisible()
  await screenshot(page, 'receipt-print')
  await page.emulateMedia({ media: null })

  const env = { BECKON_URL: server.url, BECKON_TOKEN: admin.token }
  const proof = (subject: string) => runCli(['proof', subject, '--output', 'proof.json'], { cwd, env })
  const verify = async (file: string) => (await runCli(['verify', file, '--jwks', 'jwks.json'], { cwd })).stdout
  writeFileSync(join(cwd, 'jwks.json'), await (await fetch(`${server.url}/.well-known/jwks.json`)).text())
  expect(await proof('0000000')).toMatchObject({ code: 1, stderr: expect.stringContaining('No receipt') })
  expect(await verify('page.json')).toMatch(/^OK.*Admin allowed Release bot.*branch main.*7be41d09.*Jordan.*succeeded/s)

  await page.getByRole('link', { name: 'The request' }).click()
  await press(page, 'Erase…')
  await screenshot(page, 'erase-dialog')
  await press(page, 'Erase for good')
  await expect(page.getByRole('article')).toContainText('Its text, arguments and answer are gone')
  await expect(page.getByRole('article')).not.toContainText('Jordan')
  await inspect(page, 'erased-request')
  expect((await proof('7be41d0')).code).toBe(0)
  expect(await verify('proof.json')).toMatch(/^OK.*branch main.*7be41d09.*has been erased/s)

  await page.goto('/settings/rules')
  await page.getByLabel('Keep the text').selectOption('For 90 days')
  await press(page, 'Erase by age')
  await expect(page.getByLabel('Keep the text')).toHaveValue('90')
  await screenshot(page, 'retention')
})

test('an admin rotates the signing key, and a failed try is forgotten with its dialog', async ({ page }) => {
  await page.goto('/settings/keys')
  await page.route('**/keys/rotate', (route) => route.abort(), { times: 1 })
  await press(page, 'Rotate')
  await press(page, 'Rotate the key')
  await expect(page.getByRole('dialog')).toContainText('cannot be reached')
  await press(page, 'Cancel')
  await press(page, 'Rotate')
  await expect(page.getByRole('dialog')).not.toContainText('cannot be reached')
  await press(page, 'Rotate the key')
  await expect(page.getByRole('table', { name: 'Signing keys' }).getByRole('row')).toContainText([
    'Key id',
    'Signs',
    'Verifies only',
  ])
  await inspect(page, 'keys')
})

test('the command lists and exports, and names the line that was tampered with', async ({ team, server, admin }) => {
  const agent = await busyAgent(team, '=Terminal')
  await shell(agent, 'escape', 'echo \u001b[2J\u2028')
  const cwd = scratchDir()
  const beckon = (...args: string[]) =>
    runCli(args, { cwd, env: { BECKON_URL: server.url, BECKON_TOKEN: admin.token } })

  const listed = await beckon('audit', '--agent', '=terminal', '--decision', 'allow')
  expect(listed.stdout).toContain('echo ⟨U+001B⟩[2J')
  expect(
    JSON.parse(
      (await beckon('audit', '--agent', agent.id, '--scope', 'git.push', '--decision', 'allow', '--json')).stdout,
    ).items,
  ).toHaveLength(2)
  expect(await beckon('audit', '--agent', 'nobody')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no agent'),
  })
  expect((await beckon('grants', '--agent', agent.id)).stdout).toMatch(/active +2 of 5 used .*git\.push/)
  expect((await beckon('grants', 'revoke', agent.grantId)).code).toBe(0)
  expect((await beckon('grants', 'export', '--format', 'csv', '--agent', agent.id)).stdout).toMatch(
    /\n"'=Terminal","git\.push".*"revoked"/,
  )

  const exported = await beckon('grants', 'export', '--json', '--agent', agent.id)
  expect(JSON.parse(exported.stdout).status).toBe('revoked')

  expect((await beckon('audit', 'export', '--json', '--output', 'audit.jsonl')).code).toBe(0)
  expect(await beckon('audit', 'export', '--output', 'missing/audit.jsonl')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Cannot write'),
  })
  expect(readdirSync(cwd)).toEqual(['audit.jsonl'])
  writeFileSync(join(cwd, 'jwks.json'), `\uFEFF${await (await fetch(`${server.url}/.well-known/jwks.json`)).text()}`)
  const lines = readFileSync(join(cwd, 'audit.jsonl'), 'utf8').trimEnd().split('\n')
  const verify = async (text: string) => {
    writeFileSync(join(cwd, 'copy'), text)
    // With no address and no token: it needs no server.
    const { code, stdout } = await runCli(['verify', 'copy', '--jwks', 'jwks.json'], { cwd })
    return [code, /^OK|line \d+/.exec(stdout)?.[0]]
  }
  const at = lines.findIndex((line) => line.includes('"decision":"denied"'))
  const [line = '', next = ''] = lines.slice(at)
  expect(await verify(`\uFEFF${lines.join('\r\n')}\r\n\r\n`)).toEqual([0, 'OK'])
  for (const changed of [
    lines.with(at, line.replace('"denied"', '"approved"')),
    lines.toSpliced(at, 1),
    lines.toSpliced(at, 2, next, line),
    lines.slice(0, at),
  ])
    expect(await verify(`${changed.join('\n')}\n`)).toEqual([1, `line ${at + 1}`])
  expect(await beckon('verify', 'absent', '--jwks', 'jwks.json')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Cannot read absent'),
  })
})
