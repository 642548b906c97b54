import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { approveRequest, DECISION_MS, decideRequests, getDeadline } from '../../../contract/request-operations.ts'
import { startBeckon, type TestBeckon, type TestPerson } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

let beckon: TestBeckon
let second: TestPerson
beforeAll(async () => {
  beckon = await startBeckon()
  second = await beckon.addPerson('member', ['*'])
  await beckon.admin.post('/tool-rules', {
    tool: 'deploy',
    approvals: 2,
    required_authority: ['deploy.run'],
    risk_level: 'medium',
  })
})
afterAll(() => beckon.close())

const read = async (id) => (await beckon.admin.get(`/requests/${id}`)).body
const approve = (id, body = {}, who = beckon.admin) => who.post(`/requests/${id}/approve`, body)

describe('a revision', () => {
  const PRODUCTION = { env: 'production' }
  async function editedMeanwhile() {
    const call = await gateShell(await beckon.addAgent(), '', { tool: 'deploy', args: { env: 'staging' } })
    const seen = await read(call.request_id)
    const now = (await approve(seen.id, { args: PRODUCTION, revision: seen.revision }, second)).body
    return { call, id: seen.id, stale: seen.revision, fresh: now.revision }
  }

  test('that is stale approves nothing, and says what changed', async () => {
    const { call, id, stale, fresh } = await editedMeanwhile()
    expect(await approve(id, { revision: stale })).toMatchObject({
      status: 409,
      body: { code: 'conflict', detail: expect.stringContaining(`${second.name} approved it with edited arguments`) },
    })
    expect((await approve(id, { revision: 'nonsense' })).status).toBe(409)
    expect((await call.again()).decision).toBe('pending')
    const twice = [await approve(id, { revision: fresh }), await approve(id, { revision: fresh })]
    expect(twice.map(({ status }) => status)).toEqual([200, 200])
    expect(await call.again()).toMatchObject({ decision: 'allow', args: PRODUCTION })
  })

  test('or the arguments must be named to second an edit', async () => {
    const { call, id } = await editedMeanwhile()
    expect((await approve(id)).status).toBe(409)
    expect((await approve(id, { args: PRODUCTION })).body.status).toBe('approved')
    expect((await call.again()).args).toEqual(PRODUCTION)
  })

  test('holds in bulk', async () => {
    const [a, b, c] = [await editedMeanwhile(), await editedMeanwhile(), await editedMeanwhile()]
    const revisions = { [a.id]: a.stale, [b.id]: b.fresh }
    const { body } = await beckon.admin.post('/requests/decide', {
      ids: [a.id, b.id, c.id],
      decision: 'approve',
      revisions,
    })
    expect([body.decided, body.failed.map(({ id }) => id)]).toEqual([[b.id], [a.id, c.id]])
  })

  test('holds for an answer', async () => {
    const agent = await beckon.addAgent()
    const { id, revision } = (await agent.post('/requests', { dimension: 'information', question: 'Where?' })).body
    const answer = async (seen) =>
      (await beckon.admin.post(`/requests/${id}/answer`, { value: 'eu', revision: seen })).status
    expect([await answer('other'), await answer(revision)]).toEqual([409, 200])
  })
})

describe('a deadline', () => {
  test('that has passed drops the decision, alone or in bulk', async () => {
    const agent = await beckon.addAgent()
    const id = (await gateShell(agent, 'make')).request_id
    const by = async () => ({ 'Beckon-Deadline': (await beckon.admin.call(getDeadline, {})).deadline })
    const send = (headers) => beckon.admin.call(approveRequest, { params: { id }, body: {}, headers })
    const headers = await by()
    beckon.advance(DECISION_MS + 1)
    await expect(send(headers)).rejects.toMatchObject({ status: 409 })
    await expect(send({ 'Beckon-Deadline': 'soon' })).rejects.toMatchObject({ status: 422 })
    const bulk = await beckon.admin.call(decideRequests, { body: { ids: [id], decision: 'approve' }, headers })
    expect([bulk.decided, (await read(id)).status, (await agent.get('/receipts')).body.items]).toEqual([
      [],
      'pending',
      [],
    ])
    expect((await send(await by())).status).toBe('approved')
  })
})

test.each([
  ['shell', { command: 'make' }, {}],
  ['shell', { command: 'make' }, { command: ' \n\u200b' }],
  ['shell', { command: 'make' }, { command: ['make'] }],
  ['write_file', { path: '/etc/a', content: 'x' }, { content: 'x' }],
  ['delete_file', { path: '/etc/a' }, { path: '' }],
  ['fetch', { url: 'https://example.com' }, { url: null }],
  ['edit_files', { changes: [{ path: '/etc/a', diff: '+x' }] }, { changes: [] }],
  ['edit_files', { changes: [{ path: '/etc/a', diff: '+x' }] }, { changes: [{ diff: '+x' }] }],
])('an edit of %s from %j to %j is refused', async (tool, args, edit) => {
  const call = await gateShell(await beckon.addAgent(), '', { tool, args })
  const { status, body } = await approve(call.request_id, { args: edit })
  expect([status, body.errors?.[0].path, (await call.again()).decision]).toEqual([
    422,
    expect.stringMatching(/^args\./),
    'pending',
  ])
})
