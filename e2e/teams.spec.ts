import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { gateShell } from '../lib/server/testing/gate.ts'
import { expect, scratchDir, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'
import { startProvider } from './fixtures/oidc.ts'

test('a policy is kept in a file, tried on past calls, and followed by the forms', async ({ newTeam, newPage }) => {
  test.slow()
  const { server, admin, addAgent } = await newTeam()
  const agent = await addAgent({ name: 'release-bot', level: 'auto' })
  for (const command of ['git commit -m "Mend the build"', 'ls', 'ls']) await gateShell(agent, command)
  const policy = (...args: string[]) => server.run(['policy', ...args], { BECKON_TOKEN: admin.token })
  const file = join(scratchDir(), 'policy.yaml')
  await policy('export', '--output', file)
  const edited = readFileSync(file, 'utf8')
    .replace('tool_rules: []', 'tool_rules:\n  - tool: mcp__*\n    approvals: 2\n  - tool: deploy\n    forbid: true')
    .replace('max_level: auto', 'max_level: semi_auto')
  writeFileSync(file, edited.replace('forbid:', 'forbidden:'))
  expect(await policy('apply', file)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`line ${edited.split('\n').indexOf('    forbid: true') + 1}: tool_rules.forbidden`),
  })
  writeFileSync(file, `\uFEFF${edited.replaceAll('\n', '\r\n')}`, 'utf16le')
  expect((await policy('apply', file, '--dry-run')).stdout).toMatch(
    /Of 3 calls.*, 1 would[\s\S]*Allowed +Asked +1 +release-bot .*git commit/,
  )
  expect((await policy('apply', file)).stdout).toContain('Lowered to the highest level: 1 agent')
  expect((await policy('export')).stdout).toBe(edited)

  const page = await newPage(admin, { server })
  await page.goto('/settings/rules')
  await page.getByRole('button', { name: 'Add a rule' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Tool', { exact: true }).fill('shell')
  await dialog.getByLabel('Forbid it').check()
  await dialog.getByRole('button', { name: 'Dry run' }).click()
  await expect(dialog.getByRole('listitem').filter({ hasText: '2 calls' })).toContainText(/ls.*Allowed.*Denied/)
  await inspect(page, 'rule-dry-run')
  await dialog.getByLabel('Forbid it').uncheck()
  await expect(dialog.getByText('Denied', { exact: true })).toHaveCount(0)
  await page.keyboard.press('Escape')

  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'team.yaml', mimeType: 'text/yaml', buffer: Buffer.from(edited.replace('deploy', 'drop')) })
  await expect(dialog).toContainText('Tool rule added: drop (forbidden)')
  await inspect(page, 'policy-file')
  await dialog.getByRole('button', { name: 'Apply' }).click()
  await expect(page.getByRole('button', { name: 'Edit the rule for drop' })).toBeVisible()
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ])
  expect(readFileSync(await saved.path(), 'utf8')).toBe(edited.replace('deploy', 'drop'))

  await page.getByLabel('Longest medium-risk grant').selectOption('15 minutes')
  await expect(page.getByLabel('Longest high-risk grant').locator(':checked')).toHaveText('Not set: 15 minutes')
  await page.getByRole('button', { name: 'Save caps' }).click()
  await expect(page.getByText('Caps saved.')).toBeVisible()
  await inspect(page, 'caps')
  await page.goto('/agents')
  await page.getByRole('button', { name: 'New agent' }).click()
  await expect(dialog.getByRole('radio')).toHaveCount(2)
  await expect(dialog.getByLabel('Cap', { exact: true })).toHaveValue('semi_auto')
  await page.goto(`/requests/${(await gateShell(agent, 'git push origin topic')).request_id}`)
  await expect(page.getByRole('radio', { name: '15 minutes' })).toBeVisible()
  await expect(page.getByRole('radio', { name: '1 hour' })).toHaveCount(0)
})

test('single sign-on lets in the invited, and turning passwords off locks nobody out', async ({ newTeam, newPage }) => {
  test.slow()
  const provider = await startProvider()
  const { server, admin, addPerson } = await newTeam({ env: provider.env })
  provider.admit(server.url)
  const signOn = async (login: string, from = '/sign-in'): Promise<Page> => {
    const page = await newPage(null, { server })
    await page.goto(from)
    await page.getByRole('button', { name: 'with single sign-on' }).click()
    await page.locator('[name=login]').fill(login)
    await page.locator('[name=password]').fill('any')
    await page.getByRole('button', { name: 'Sign-in' }).click()
    await page.getByRole('button', { name: 'Continue' }).click()
    return page
  }
  const expectRefusal = async (page: Page, words: string): Promise<void> => {
    await expect(page.getByRole('alert').filter({ hasText: words })).toBeVisible()
    expect((await page.request.get('/api/v1/people/me')).status()).toBe(401)
  }
  const logIn = async () =>
    (await server.run(['login', '--email', admin.email], { BECKON_PASSWORD: admin.password })).stderr

  const open = (await admin.post('/invitations', { role: 'auditor' })).body.url
  const gone = await addPerson('member')
  await admin.patch(`/people/${gone.id}`, { active: false })
  await admin.post('/invitations', { email: 'kim@example.com' })
  const stranger = await signOn('stranger@example.com')
  await expectRefusal(stranger, 'no open invitation')
  await inspect(stranger, 'sign-on-refused')
  await expectRefusal(await signOn('\u212Aim@example.com'), 'no open invitation')
  await expectRefusal(await signOn(`unverified ${admin.email}`), 'has not verified')
  await expectRefusal(await signOn(gone.email), 'deactivated')
  await stranger.goto('/api/auth/callback/oidc?code=a&state=b')
  await expectRefusal(stranger, 'began in another browser')
  await expect(await signOn('Kim@Example.com', '/grants')).toHaveURL(`${server.url}/grants`)

  expect((await admin.patch('/team/sign-in', { passwords: false })).status).toBe(409)
  const withPassword = await newPage(admin, { server })
  const page = await signOn(admin.email, '/people')
  await page.getByRole('button', { name: 'Turn passwords off' }).click()
  await page.getByRole('button', { name: 'Turn off' }).click()
  await expect(page.getByText('Passwords are off')).toBeVisible()
  await inspect(page, 'passwords-off')
  expect((await withPassword.request.get('/api/v1/people/me')).status()).toBe(401)
  expect(await logIn()).toContain('Passwords are turned off')
  await expect(await signOn('sam@example.com', open)).toHaveURL(/\/inbox/)
  expect((await admin.get('/people')).body.items).toContainEqual(
    expect.objectContaining({ email: 'sam@example.com', name: 'Sam Lee', role: 'auditor' }),
  )
  const { items } = (await admin.get('/audit?type=person.signed_in')).body
  expect(items.filter(({ data }) => data.method === 'oidc')).toHaveLength(3)

  provider.stop()
  await stranger.goto('/sign-in')
  await stranger.getByRole('button', { name: 'with single sign-on' }).click()
  await expectRefusal(stranger, 'provider failed')
  await expect(stranger.getByLabel('Password')).toHaveCount(0)
  const [link = ''] = /http\S+/.exec((await server.run(['reset-password', '--email', admin.email])).stdout) ?? []
  await stranger.goto(`/reset${new URL(link).search}`)
  await stranger.locator('[autocomplete=new-password]').fill(admin.password)
  await stranger.keyboard.press('Enter')
  await expect(stranger).toHaveURL(/\/inbox/)

  for (const name of Object.keys(provider.env)) delete server.env[name]
  await server.restart()
  expect(await stranger.request.get('/api/v1/team/sign-in').then((reply) => reply.json())).toEqual({
    passwords: true,
    provider: null,
  })
})
