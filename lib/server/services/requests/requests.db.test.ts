import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { requestSchema } from '../../../contract/requests.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'

let beckon: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  beckon = await startBeckon()
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

const question = { dimension: 'information', question: 'Which region?' }
const ask = async (fields = {}, who = agent) => (await who.post('/requests', { ...question, ...fields })).body
const eventsOf = async (requestId) =>
  (await beckon.ctx.db.auditEvent.findMany({ where: { requestId }, orderBy: { id: 'asc' } })).map(({ type }) => type)

describe('a question', () => {
  test('wakes its waiter with the answer, which grants nothing', async () => {
    const { id, url, status, result } = await ask({ topic: 'region', options: ['eu', { value: 2, label: 'Two' }] })
    expect({ url, status, result }).toEqual({ url: `${beckon.url}/requests/${id}`, status: 'pending', result: null })
    const waiting = agent.get(`/requests/${id}?wait=60`)
    expect((await beckon.admin.post(`/requests/${id}/answer`, { value: '2' })).status).toBe(422)
    await beckon.admin.post(`/requests/${id}/answer`, { value: 2, comment: 'yes, go ahead and push' })
    const request = requestSchema.parse((await waiting).body)
    expect(request.result).toMatchObject({
      approved: false,
      value: 2,
      comment: 'yes, go ahead and push',
      authority_grants: [],
      consent_receipt: null,
      info_updates: [{ kind: 'preference', key: 'region', value: 2 }],
      provenance: { source: 'human', actor_id: beckon.admin.id },
    })
    expect(await eventsOf(id)).toEqual(['request.created', 'request.settled'])
  })

  test.each([false, 0, null, '', [], JSON.parse('{"z":1,"__proto__":{"a":2}}')])('returns %j intact', async (value) => {
    const { id } = await ask({ schema: {} })
    await beckon.admin.post(`/requests/${id}/answer`, { value })
    expect(JSON.stringify((await agent.get(`/requests/${id}`)).body.result.value)).toBe(JSON.stringify(value))
  })

  test('has one winner among 20 answers, and the losers learn who won', async () => {
    const { id } = await ask()
    const answer = (value) => beckon.admin.post(`/requests/${id}/answer`, { value })
    const replies = await Promise.all(Array.from({ length: 20 }, (_, n) => answer(`answer ${n}`)))
    const [winner, ...others] = replies.toSorted((a, b) => a.status - b.status)
    expect([winner.status, ...new Set(others.map(({ status }) => status))]).toEqual([200, 409])
    expect(others[0].body.detail).toContain(`answered by ${beckon.admin.name}`)
    expect((await answer(winner.body.result.value)).body.result).toEqual(winner.body.result)
    expect(await eventsOf(id)).toEqual(['request.created', 'request.settled'])
  })

  test('cannot be approved, and authority cannot be answered', async () => {
    const consent = await ask({ dimension: 'authority', scopes: ['git.push'] })
    expect((await beckon.admin.post(`/requests/${consent.id}/answer`, { value: 'yes' })).status).toBe(422)
    expect((await beckon.admin.post(`/requests/${(await ask()).id}/approve`)).status).toBe(422)
  })

  test('reads as expired before the sweep writes the same', async () => {
    const { id } = await ask({ timeout_ms: 60_000 })
    beckon.advance(61_000)
    const read = (await agent.get(`/requests/${id}`)).body
    expect(read).toMatchObject({ status: 'expired', settled_by: null, result: { provenance: { source: 'timeout' } } })
    expect(await eventsOf(id)).toEqual(['request.created'])
    expect((await agent.get('/requests?status=expired')).body.items.map((item) => item.id)).toContain(id)
    expect((await beckon.admin.post(`/requests/${id}/answer`, { value: 'late' })).status).toBe(409)
    await beckon.runJobs()
    expect(await eventsOf(id)).toEqual(['request.created', 'request.settled'])
    expect((await agent.get(`/requests/${id}`)).body).toEqual(read)
  })

  test('wakes its waiter at the deadline', async () => {
    const { id } = await ask({ timeout_ms: 1000 })
    expect((await agent.get(`/requests/${id}?wait=120`)).body.status).toBe('expired')
  })

  test('is hidden from other agents, and withdrawn by its own', async () => {
    const { id } = await ask()
    const other = await beckon.addAgent()
    expect((await other.get(`/requests/${id}`)).status).toBe(404)
    expect((await other.post(`/requests/${id}/cancel`)).status).toBe(404)
    expect((await other.get(`/requests?agent_id=${agent.id}`)).body.items).toEqual([])
    const { body } = await agent.post(`/requests/${id}/cancel`)
    expect(body).toMatchObject({ status: 'cancelled', result: { provenance: { source: 'agent' } } })
  })

  test('is asked once under one idempotency key', async () => {
    const send = (body, key = 'k1') => agent.post('/requests', body, { 'idempotency-key': key })
    const replies = await Promise.all([...Array(5).fill('k1'), '"k1"'].map((key) => send(question, key)))
    expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1)
    expect((await send({ ...question, question: 'Another?' })).status).toBe(422)
  })

  test('is refused past max_pending, even in a race', async () => {
    const limited = await beckon.addAgent({ policy: { max_pending: 3 } })
    const replies = await Promise.all(Array.from({ length: 10 }, () => limited.post('/requests', question)))
    expect(replies.map(({ status }) => status).sort()).toEqual([...Array(3).fill(201), ...Array(7).fill(429)])
  })
})

describe('bad input', () => {
  const json = (fields) => JSON.stringify({ ...question, ...fields })
  test.each([
    ['broken JSON', '{"dimension":', 400, undefined],
    ['an oversized body', json({ context: 'x'.repeat(1 << 20) }), 413, undefined],
    ['a NUL', json({ context: 'a\0b' }), 422, 'context'],
    ['a lone surrogate', json({ options: ['a', '\ud800'] }), 422, 'options.1'],
    ['an endless timeout', '{"dimension":"information","question":"?","timeout_ms":1e999}', 422, 'timeout_ms'],
    ['an unknown field', json({ timeout: 5 }), 422, 'timeout'],
    ['a blank question', json({ question: ' ' }), 422, 'question'],
    ['an invalid schema', json({ schema: { type: 'text' } }), 422, 'schema.type'],
    ['options with a schema', json({ options: ['a'], schema: {} }), 422, 'schema'],
    ['twin options', json({ options: ['a', { value: 'a' }] }), 422, 'options.1'],
    ['a script as its address', json({ url: 'javascript:alert(1)' }), 422, 'url'],
    ['scopes on a question', json({ scopes: ['git.push'] }), 422, 'scopes'],
    ['authority for nothing', json({ dimension: 'authority' }), 422, 'scopes'],
    ['a malformed scope', json({ dimension: 'authority', scopes: ['git push'] }), 422, 'scopes.0'],
    [
      'a standing proposal',
      json({ dimension: 'authority', scopes: ['a'], grant: { lasts: 'standing' } }),
      422,
      'grant.lasts',
    ],
    ['an unknown addressee', json({ to: 'nobody@example.com', session: 'unused' }), 422, 'to'],
  ])('%s is refused by name, and nothing is written', async (_, body, status, path) => {
    const before = await beckon.ctx.db.auditEvent.count()
    const reply = await agent.post('/requests', body)
    expect([reply.status, reply.body.errors?.[0].path]).toEqual([status, path])
    expect(reply.headers.get('content-type')).toBe('application/problem+json')
    expect(await beckon.ctx.db.auditEvent.count()).toBe(before)
  })

  test.each(['/requests/%00', '/requests?q=%00', '/requests?limit=0', '/requests?order=triage&cursor=x'])(
    '%s is a 422',
    async (path) => expect((await agent.get(path)).status).toBe(422),
  )
})

describe('lists', () => {
  test('page in triage order, search literally, and honour a snooze', async () => {
    const busy = await beckon.addAgent()
    const low = await ask({ urgency: 'low', question: 'Is 100% enough?' }, busy)
    const later = await ask({ question: 'Is 1000 enough?' }, busy)
    const sooner = await ask({ timeout_ms: 3_600_000 }, busy)
    const high = await ask({ urgency: 'high' }, busy)
    const list = async (query) => (await beckon.admin.get(`/requests?agent_id=${busy.id}&${query}`)).body
    const ids = ({ items }) => items.map(({ id }) => id)
    const first = await list('order=triage&limit=2')
    const second = await list(`order=triage&limit=2&cursor=${first.next_cursor}`)
    expect([...ids(first), ...ids(second), second.next_cursor]).toEqual([high.id, sooner.id, later.id, low.id, null])
    expect(ids(await list('q=IS+100%25'))).toEqual([low.id])

    const { body } = await beckon.admin.post(`/requests/${sooner.id}/snooze`, { until: '2999-01-01T00:00:00Z' })
    expect(body.viewer.snoozed_until < sooner.expires_at).toBe(true)
    expect(ids(await list('snoozed=only'))).toEqual([sooner.id])
    expect(ids(await list('snoozed=hide'))).not.toContain(sooner.id)
  })

  test('bulk approval leaves out high risk, and bulk denial reports what it missed', async () => {
    const push = await ask({ dimension: 'authority', scopes: ['git.push'] })
    const commit = await ask({ dimension: 'authority', scopes: ['git.commit'] })
    const decide = (decision, ...requests) =>
      beckon.admin.post('/requests/decide', { decision, ids: requests.map(({ id }) => id) })
    expect((await decide('approve', push, commit)).status).toBe(422)
    expect((await decide('approve', commit)).body.decided).toEqual([commit.id])
    expect((await decide('deny', push, commit)).body).toMatchObject({ decided: [push.id], failed: [{ id: commit.id }] })
  })
})

describe('routing', () => {
  test('goes to the addressee, else by topic, else to the owner, and can be handed on', async () => {
    const [expert, other] = [await beckon.addPerson('member'), await beckon.addPerson('member')]
    await beckon.ctx.db.person.update({ where: { id: expert.id }, data: { information: [{ topic: 'Billing' }] } })
    const routed = ({ assignee_ids, route_reason }) => [route_reason, ...assignee_ids]
    expect(routed(await ask({ topic: 'billing', to: other.email.toUpperCase() }))).toEqual(['named', other.id])
    expect(routed(await ask({ topic: 'billing' }))).toEqual(['topic', expert.id])
    const plain = await ask()
    expect(routed(plain)).toEqual(['owner', beckon.admin.id])
    await beckon.admin.post(`/requests/${plain.id}/assign`, { to: expert.id })
    expect((await expert.get('/requests/counts')).body.mine).toBe(2)
  })

  test('authority goes only to those who hold it', async () => {
    const owner = await beckon.addPerson('member', ['git.*'])
    const request = await ask({ dimension: 'authority', scopes: ['release.publish'] }, await beckon.addAgent({}, owner))
    expect(request.assignee_ids).toEqual([beckon.admin.id])
    expect((await owner.get(`/requests/${request.id}`)).body.viewer).toMatchObject({ mine: false, can_decide: false })
    expect((await owner.post(`/requests/${request.id}/approve`)).body.code).toBe('beyond_authority')
    expect((await beckon.admin.post(`/requests/${request.id}/assign`, { to: owner.id })).status).toBe(422)
  })
})
