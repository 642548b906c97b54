import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync, gzipSync } from 'node:zlib'
import { logIn } from '../lib/contract/accounts.ts'
import { type TestClient, testClient } from '../lib/server/testing/http.ts'
import { DATABASES, test } from './fixtures/both-databases.ts'
import { ANSWER, makeHistory, push } from './fixtures/history.ts'
import { expect, expectOneLine, runCli, scratchDir } from './fixtures/index.ts'
import { expectVerified } from './fixtures/proof.ts'
import { ADMIN_EMAIL, PASSWORD } from './fixtures/team.ts'

const KEPT_BACKUPS = fileURLToPath(new URL('fixtures/backups', import.meta.url))
const keptBackups = () => readdirSync(KEPT_BACKUPS).map((name) => join(KEPT_BACKUPS, name))

/** The answer is there, no authority is, and the receipts and the chain still verify. */
async function expectRestored(url: string, admin: TestClient) {
  expect((await admin.get('/requests?status=answered')).body.items[0].result.value).toEqual(ANSWER)
  expect((await admin.get('/grants?status=active')).body.items).toEqual([])
  expect((await admin.get('/requests?status=pending&dimension=authority')).body.items).toEqual([])
  const receipts = (await admin.get('/receipts')).body.items
  expect(receipts).toHaveLength(2)
  for (const { jws } of receipts) await expectVerified(url, jws)
  expect((await admin.get('/audit?type=team.restored')).body.items).toHaveLength(1)
  await expectVerified(url, (await admin.get('/audit/export')).body)
}

for (const [from, to] of [DATABASES, DATABASES.toReversed()]) {
  test(`a backup of ${from}, made while serving, restores into ${to} without its authority`, async ({
    newTeam,
    newServer,
    on,
  }) => {
    const [source, target] = [await on(from), await on(to)]
    const team = await newTeam(source)
    const { agent, questionId, consentId } = await makeHistory(team)
    const invitation = new URL((await team.admin.post('/invitations')).body.url).searchParams.get('token')
    const file = join(scratchDir(), 'backup.jsonl.gz')
    expect((await team.server.run(['backup', file])).stdout).toContain(`Backed up to ${file}`)
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expectOneLine(await team.server.run(['backup', file]), /exists.*--force/)
    expect((await agent.post('/gate', push('last use'))).body.decision).toBe('allow')

    const restored = await newServer({ ...target, template: false })
    expect((await restored.run(['restore', file])).stdout).toContain(
      'Ended all grants (2) and pending authority requests (1)',
    )
    expectOneLine(await restored.run(['restore', file]), /already (in use|holds a database)/)
    await restored.start()
    for (const secret of [team.admin.token, agent.key])
      expect((await testClient(restored.url, secret).get('/requests')).body.detail).toContain('until it is confirmed')
    expect((await restored.run(['confirm'])).stdout).toContain(agent.id)
    expect((await restored.run(['confirm', '--all'])).stdout).toContain('Nothing waits')
    await expectRestored(restored.url, testClient(restored.url, team.admin.token))

    const sameAgent = testClient(restored.url, agent.key)
    expect((await sameAgent.post('/gate', push('pushed'))).body.decision).toBe('deny')
    expect((await sameAgent.post('/gate', push('last use'))).body.decision).toBe('pending')
    expect((await sameAgent.get(`/requests/${consentId}`)).body.result).toMatchObject({
      approved: false,
      comment: expect.stringContaining('restored'),
    })
    expect((await sameAgent.get(`/requests/${questionId}`)).body.status).toBe('pending')
    expect(
      (await testClient(restored.url).post('/links/inspect', { kind: 'invitation', token: invitation })).status,
    ).toBe(409)
  })
}

for (const kind of DATABASES) {
  test(`on ${kind}, the operator resets a password and backs up, whether Beckon runs or not`, async ({
    newTeam,
    on,
  }) => {
    const { server, admin } = await newTeam(await on(kind))
    const resetLink = async () =>
      JSON.parse((await server.run(['reset-password', '--email', admin.email, '--json'])).stdout).url
    const reset = async (link: string, password: string) => {
      const nobody = testClient(server.url)
      await nobody.post('/password/reset', { token: new URL(link).searchParams.get('token'), password })
      expect((await nobody.post('/login', { email: admin.email, password })).status).toBe(201)
    }
    await reset(await resetLink(), 'while it runs')
    expectOneLine(await server.run(['reset-password', '--email', 'nobody@example.com']), /Nobody here has the address/)

    await server.stop()
    const link = await resetLink()
    const { file } = JSON.parse((await server.run(['backup', scratchDir(), '--json'])).stdout)
    expect(gunzipSync(readFileSync(file)).toString()).toContain(admin.email)
    await server.start()
    await reset(link, 'while it is stopped')
  })
}

test('the backup kept from each release still opens, and replaces a database only when told to', async ({
  newServer,
}) => {
  expect(keptBackups().length).toBeGreaterThan(0)
  for (const file of keptBackups()) {
    const server = await newServer({ postgres: null })
    const { replaced } = JSON.parse((await server.run(['restore', file, '--force', '--json'])).stdout)
    expect(existsSync(join(replaced, 'PG_VERSION'))).toBe(true)
    expect((await server.run(['confirm', ADMIN_EMAIL])).stdout).toContain('Confirmed')
    await server.start()
    expectOneLine(await server.run(['restore', file, '--force']), /in use by another Beckon/)
    const { token } = await testClient(server.url).call(logIn, { body: { email: ADMIN_EMAIL, password: PASSWORD } })
    await expectRestored(server.url, testClient(server.url, token))
  }
})

test('a backup that is missing, cut off or from a newer Beckon changes nothing', async ({ newServer }) => {
  const server = await newServer({ postgres: null })
  const whole = readFileSync(String(keptBackups()[0]))
  const file = join(scratchDir(), 'backup')
  const restore = () => server.run(['restore', file, '--force'])
  expectOneLine(await restore(), /Cannot read the backup.*no such file/)
  writeFileSync(file, whole.subarray(0, -200))
  expectOneLine(await restore(), /damaged or cut off/)
  writeFileSync(
    file,
    gzipSync(gunzipSync(whole).toString().replace('"migrations":[', '"migrations":["99990101000000_next",')),
  )
  expectOneLine(await restore(), /newer Beckon \(migration 99990101000000_next\)/)
  expect(readdirSync(server.dataDir).sort()).toEqual(['lock', 'postgres'])
  expectOneLine(await runCli(['backup', scratchDir(), '--data-dir', scratchDir()]), /There is no Beckon data in/)
})
