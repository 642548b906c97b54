import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { MIGRATIONS_DIR } from '../../package-files.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const namesOf = async (agent) => (await agent.get('/sessions')).body.items.map(({ name }) => name).sort()
const grant = (agent, session) =>
  beckon.admin.post('/grants', { agent_id: agent.id, scopes: ['git.push'], lasts: 'session', session })

test.each(['café ', ' café', 'café\u00a0', 'cafe\u0301'])('%j is the session café', async (session) => {
  const agent = await beckon.addAgent()
  await gateShell(agent, 'ls', { session: 'café' })
  await grant(agent, session)
  expect((await gateShell(agent, 'git push', { session: 'café' })).decision).toBe('allow')
  await gateShell(agent, 'make', { session })
  expect(await namesOf(agent)).toEqual(['café'])
  for (const list of ['requests', 'audit'])
    expect(
      (await beckon.admin.get(`/${list}?agent_id=${agent.id}&session=${encodeURIComponent(session)}`)).body.items,
    ).not.toEqual([])
  expect([(await agent.post('/sessions/end', { session })).body.ended, await namesOf(agent)]).toEqual([true, []])
})

test('a session that was stored with a blank keeps its grant and its waiting call, and its look-alike can be ended', async () => {
  const agent = await beckon.addAgent()
  await grant(agent, 'solo')
  const waiting = await gateShell(agent, 'make', { session: 'solo' })
  for (const session of ['pair', 'twin']) await gateShell(agent, 'ls', { session })
  const { db } = beckon.ctx
  for (const [from, name] of [
    ['solo', 'solo '],
    ['twin', 'pair '],
  ]) {
    await db.session.updateMany({ where: { name: from }, data: { name } })
    await db.request.updateMany({ where: { sessionName: from }, data: { sessionName: name } })
  }
  const folder = readdirSync(MIGRATIONS_DIR).find((name) => name.endsWith('_plain_session_names'))
  await db.$executeRawUnsafe(readFileSync(join(MIGRATIONS_DIR, folder, 'migration.sql'), 'utf8'))

  expect(await namesOf(agent)).toEqual(['pair', 'pair ', 'solo'])
  expect((await gateShell(agent, 'git push', { session: 'solo ' })).decision).toBe('allow')
  await beckon.admin.post(`/requests/${waiting.request_id}/approve`)
  expect((await waiting.again()).decision).toBe('allow')
  await agent.post('/sessions/end', { session: 'pair ' })
  expect(await namesOf(agent)).toEqual(['solo'])
})
