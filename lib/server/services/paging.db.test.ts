import { afterAll, beforeAll, expect, test } from 'vitest'
import { ROUTES } from '../http/routes/index.ts'
import { startBeckon, type TestBeckon } from '../testing/beckon.ts'
import { gateShell } from '../testing/gate.ts'
import { TestBrowser } from '../testing/passkeys.ts'

const LISTS = ROUTES.map(({ operation }) => operation)
  .filter(({ query }) => query?.shape.cursor)
  .map(({ path }) => path)

let beckon: TestBeckon
let grantId: string
let sessionId: string
beforeAll(async () => {
  beckon = await startBeckon()
  const { admin } = beckon
  // At least two of everything.
  for (const name of ['a', 'b']) {
    const agent = await beckon.addAgent()
    await beckon.addPerson('member')
    // Nothing is sent to it: this Beckon runs no jobs.
    await admin.post('/channels', { kind: 'webhook', url: `${beckon.url}/unused` })
    grantId = (await admin.post('/grants', { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing' })).body.id
    for (const call_id of ['1', '2']) await gateShell(agent, 'git push', { call_id, session: name })
    await agent.post('/requests', { dimension: 'information', question: name })
    sessionId = (await admin.get(`/sessions?agent_id=${agent.id}`)).body.items.find((each) => each.name === name).id
    for (const text of ['1', '2']) await admin.post(`/sessions/${sessionId}/messages`, { text })
    await new TestBrowser(beckon.ctx).signIn(admin, 'pairing')
    await admin.post('/invitations', {})
    await admin.post('/tokens', { name })
    await admin.post('/tool-rules', { tool: name })
    await admin.post('/memories', { kind: 'fact', topic: name, value: name })
    await admin.post('/keys/rotate')
  }
})
afterAll(() => beckon.close())

test.each(LISTS)('%s follows its own cursor, and refuses any other text', async (path) => {
  const id = path.startsWith('/sessions') ? sessionId : grantId
  const read = (cursor) => beckon.admin.get(`${path.replace(':id', id)}?limit=1&cursor=${cursor}`)
  const first = (await read('')).body
  const second = await read(first.next_cursor)
  expect([second.status, second.body.items.length]).toEqual([200, 1])
  expect(second.body.items).not.toEqual(first.items)

  for (const cursor of ['nonsense', 'null', '0', '1.x', `${first.next_cursor}x`, 'x'.repeat(501)]) {
    const { status, body } = await read(cursor)
    expect([cursor, status]).toEqual([cursor, 422])
    expect(body.errors).toMatchObject([{ path: 'cursor', message: expect.stringContaining('next_cursor') }])
  }
})

test('a cursor for one order is refused in another', async () => {
  const { next_cursor } = (await beckon.admin.get('/requests?order=triage&limit=1')).body
  expect((await beckon.admin.get(`/requests?order=triage&cursor=${next_cursor}`)).status).toBe(200)
  expect((await beckon.admin.get(`/requests?cursor=${next_cursor}`)).status).toBe(422)
})
