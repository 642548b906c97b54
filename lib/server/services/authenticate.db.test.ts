import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { startBeckon, type TestBeckon } from '../testing/beckon.ts'

let beckon: TestBeckon
const read = (id: string) => ({ call_id: id, tool: 'read_file', args: { path: '/a' } })

/** An agent whose key is in use. */
async function seenAgent() {
  const agent = await beckon.addAgent()
  expect((await agent.post('/gate', read('seen'))).body.decision).toBe('allow')
  return agent
}

beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

describe.each(['rotate-key', 'revoke-key'])('at the gate, after %s, a key that was in use', (change) => {
  test.each([
    ['a new call', read('new')],
    ['a repeat', read('seen')],
    ['an id that was used for something else', { ...read('seen'), args: {} }],
    ['a bad body', { tool: 7 }],
  ])('gets 401 for %s, and nothing is written', async (_, body) => {
    const agent = await seenAgent()
    await beckon.admin.post(`/agents/${agent.id}/${change}`)
    const where = { agentId: agent.id }
    const { db } = beckon.ctx
    const written = () => Promise.all([db.call.count({ where }), db.auditEvent.count({ where })])
    const before = await written()
    const replies = await Promise.all([1, 2, 3, 4].map(() => agent.post('/gate', body)))
    replies.push(await agent.post('/gate', body))
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401])
    expect(await written()).toEqual(before)
  })
})

describe.each([
  ['new', () => beckon.addAgent()],
  ['in use', seenAgent],
])('a call that waits with a key that was %s', (_, addAgent) => {
  test.each([
    ['rotate-key', { status: 401 }],
    ['revoke-key', { status: 200, body: { decision: 'deny', rule: 'session_ended' } }],
  ])('is stopped by %s', async (change, reply) => {
    const agent = await addAgent()
    const waiting = agent.post('/gate?wait=30', { call_id: 'push', tool: 'shell', args: { command: 'git push' } })
    await expect.poll(() => beckon.ctx.db.request.count({ where: { agentId: agent.id } }), { timeout: 20_000 }).toBe(1)
    await beckon.admin.post(`/agents/${agent.id}/${change}`)
    expect(await waiting).toMatchObject(reply)
  })
})

test.each(['rotate-key', 'revoke-key'])('a wait that began before %s does not hear a later answer', async (change) => {
  const agent = await beckon.addAgent()
  const { id } = (await agent.post('/requests', { dimension: 'information', question: 'Which host?' })).body
  const watch = vi.spyOn(beckon.ctx.bus, 'watch')
  const waiting = agent.get(`/requests/${id}?wait=30`)
  await expect.poll(() => watch.mock.calls, { timeout: 20_000 }).toContainEqual([{ topic: 'request', id }])
  watch.mockRestore()
  await beckon.admin.get(`/requests/${id}`)
  await beckon.admin.post(`/agents/${agent.id}/${change}`)
  await beckon.admin.post(`/requests/${id}/answer`, { value: 'db-7.internal' })
  expect((await waiting).status).toBe(401)
  expect(JSON.stringify((await waiting).body)).not.toContain('db-7')
})

test('a good key is told what was wrong with its call, and goes on working', async () => {
  const agent = await seenAgent()
  expect((await agent.post('/gate', { tool: 7 })).status).toBe(422)
  expect((await agent.post('/gate', read('next'))).body.decision).toBe('allow')
})

test('the trail has the agent’s name at the time of each call', async () => {
  const agent = await seenAgent()
  await beckon.admin.send('PATCH', `/agents/${agent.id}`, { name: 'renamed' })
  await agent.post('/gate', read('later'))
  const where = { agentId: agent.id, type: 'call.decided' }
  const events = await beckon.ctx.db.auditEvent.findMany({ where, orderBy: { id: 'asc' } })
  expect(events.map(({ body }) => JSON.parse(body).actor)).toEqual(
    ['test agent', 'renamed'].map((name) => ({ type: 'agent', id: agent.id, name })),
  )
})
