import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { DEFAULT_AUTHORITY } from '../../../core/scopes/scopes.ts'
import { MIGRATIONS_DIR } from '../../package-files.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const folder = readdirSync(MIGRATIONS_DIR).find((name) => name.endsWith('_scopes_by_effect'))
const migrate = () =>
  beckon.ctx.db.$executeRawUnsafe(readFileSync(join(MIGRATIONS_DIR, folder, 'migration.sql'), 'utf8'))
const OLD_DEFAULT = 'filesystem.* git.push git.commit shell.exec network.external package.install tool.call'.split(' ')

test.each([
  [OLD_DEFAULT, DEFAULT_AUTHORITY.filter((scope) => !OLD_DEFAULT.includes(scope))],
  [['*'], []],
  [['payment.send', 'git.*'], []],
  [['shell.exec:npm'], ['sandbox.leave:npm']],
  [['shell.exec:gh', 'sandbox.*'], ['forge.write']],
  [['network.external:*.example.com'], ['network.send:*.example.com']],
  [['network.external:example.com'], ['infra.change:example.com', 'network.send:example.com']],
])('a person, a stand-in and an invitation that held %j gain %j', async (held, gained) => {
  const { db } = beckon.ctx
  const { id } = await beckon.addPerson('member', held)
  await db.person.update({ where: { id }, data: { standInScopes: held } })
  const invitation = await beckon.admin.post('/invitations', { role: 'member', authority: held })
  await migrate()
  const person = await db.person.findUnique({ where: { id } })
  const link = await db.link.findUnique({ where: { id: invitation.body.id } })
  for (const list of [person.authority, person.standInScopes, link.authority])
    expect(list.toSorted()).toEqual([...held, ...gained].sort())
})

test('what took two people still does, and no grant changes', async () => {
  const agent = await beckon.addAgent()
  const scopes = ['network.external', 'shell.exec']
  await beckon.admin.post('/grants', { agent_id: agent.id, scopes, lasts: 'standing' })
  const guarded = ['network.external:bank.example', 'shell.exec:gh']
  await beckon.admin.patch('/team', { two_person_scopes: guarded })
  await migrate()
  const team = (await beckon.admin.get('/team')).body
  expect(team.two_person_scopes).toEqual([...guarded, 'forge.write', 'network.send:bank.example'])
  expect((await beckon.admin.get(`/grants?agent_id=${agent.id}`)).body.items[0].scopes).toEqual(scopes)
})

test('no level covers a write outside the project', async () => {
  const agent = await beckon.addAgent()
  await beckon.admin.patch(`/agents/${agent.id}`, { level: 'auto' })
  expect((await gateShell(agent, 'make > log')).decision).toBe('allow')
  expect((await gateShell(agent, 'touch /srv/other/a')).decision).toBe('pending')
})

test('a session that has read a secret needs a grant for the web, and no other session does', async () => {
  const agent = await beckon.addAgent()
  await beckon.admin.patch(`/agents/${agent.id}`, { level: 'auto' })
  const page = { tool: 'fetch', runner_tool: 'WebFetch', args: { url: 'https://example.com' } }
  const fetchIn = async (session) => (await gateShell(agent, '', { session, ...page })).decision
  const reading = await gateShell(agent, 'cat .env', { session: 'a' })
  expect([reading.decision, await fetchIn('a')]).toEqual(['pending', 'allow'])
  await beckon.admin.post(`/requests/${reading.request_id}/approve`, {})
  expect((await reading.again()).decision).toBe('allow')
  expect([await fetchIn('a'), await fetchIn('b')]).toEqual(['pending', 'allow'])
})
