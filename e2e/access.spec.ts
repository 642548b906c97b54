import { join } from 'node:path'
import { testClient } from '../lib/server/testing/http.ts'
import { press } from './fixtures/inbox.ts'
import { expect, expectOneLine, runCli, scratchDir, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

test('an admin is told what revoking a key and deactivating do to agents, and hands them over', async ({
  page,
  admin,
  addPerson,
  addAgent,
}) => {
  const owner = await addPerson('member')
  const [agent, other] = [await addAgent({}, owner), await addAgent({}, owner)]
  await page.goto(`/agents/${other.id}`)
  await press(page, 'Revoke key')
  await expect(page.getByRole('dialog')).toContainText('also pauses the agent')
  await inspect(page, 'revoke-key')

  await page.goto(`/people/${owner.id}`)
  await press(page, 'Deactivate')
  await expect(page.getByRole('list', { name: 'Their agents' }).getByRole('listitem')).toHaveText([
    other.name,
    agent.name,
  ])
  await inspect(page, 'deactivate')
  await page.getByLabel('Hand over to').selectOption(admin.id)
  await page.getByRole('dialog').getByRole('button', { name: 'Deactivate' }).click()
  await expect(page.getByRole('button', { name: 'Reactivate' })).toBeVisible()
  expect((await admin.get(`/agents/${agent.id}`)).body.owner_id).toBe(admin.id)
  expect((await agent.get('/context')).status).toBe(200)
})

test('the command says what to do when its token has expired', async ({ server, addPerson }) => {
  const { email, password } = await addPerson('member')
  const env = { BECKON_HOME: scratchDir(), BECKON_URL: server.url, BECKON_PASSWORD: password }
  const logIn = (expires: string) => runCli(['login', '--email', email, '--expires', expires], { env })
  expect((await logIn('1s')).stdout).toContain('It expires')
  await expect(async () => expectOneLine(await runCli(['grants', 'list'], { env }), /expired.*"beckon login"/)).toPass()
  expect((await logIn('never')).stdout).not.toContain('It expires')
  expect((await runCli(['grants', 'list'], { env })).code).toBe(0)
})

test('after a restore the operator lets one admin in, who confirms or rejects the rest', async ({
  newTeam,
  newPage,
}) => {
  const { server, admin, addPerson, addAgent } = await newTeam({ postgres: null })
  const [left, agent] = [await addPerson('member'), await addAgent()]
  const file = join(scratchDir(), 'backup.jsonl.gz')
  await server.run(['backup', file])
  await server.stop()
  expect((await server.run(['restore', file, '--force'])).stdout).toContain('beckon confirm ADMIN_EMAIL')
  await server.start()
  await server.run(['confirm', admin.email])
  const status = async (secret: string) => (await testClient(server.url, secret).get('/requests')).status
  expect(await Promise.all([admin.token, left.token, agent.key].map(status))).toEqual([401, 401, 401])

  const page = await newPage(admin, { server })
  await page.goto('/inbox')
  await expect(page.getByText('4 left')).toBeVisible()
  await inspect(page, 'restored-banner')
  await page.getByRole('link', { name: 'Review access' }).click()
  await page.getByRole('checkbox', { name: left.name }).check()
  await inspect(page, 'restored')
  await press(page, 'Reject')
  await press(page, 'Reject selected')
  await expect(page.getByRole('checkbox', { name: left.name })).toBeHidden()
  await page.getByLabel('Select all').check()
  await press(page, 'Confirm')
  await expect(page.getByText('Stopped since the restore')).toBeHidden()
  expect(await Promise.all([admin.token, left.token, agent.key].map(status))).toEqual([200, 401, 200])
})
