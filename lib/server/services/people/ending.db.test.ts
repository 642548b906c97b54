import { request as httpRequest } from 'node:http'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { SIGN_OUT_PATH, TOKEN_SECONDS } from '../../../contract/accounts.ts'
import { newPushKeys } from '../../notify/push.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { testClient } from '../../testing/http.ts'
import { connectMcp, ERAS, mcpOverHttp, textOf } from '../../testing/mcp.ts'
import { nextPending } from '../../testing/pending.ts'
import { signInAt, tokenOf } from '../../testing/sign-in.ts'
import { createResetLink } from './passwords.ts'

const password = 'correct horse battery'
const QUESTION = { dimension: 'information', question: 'Which host?' }
let beckon: TestBeckon
let joined = 0

beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

/** An admin with a browser and a token that lasts a minute. */
async function join() {
  const { url } = (await beckon.admin.post('/invitations', { role: 'admin' })).body
  const account = { email: `person${++joined}@example.com`, password }
  const { id } = (await beckon.nobody.post('/invitations/accept', { token: tokenOf(url), name: 'Ada', ...account }))
    .body
  const browser = { cookie: (await signInAt(beckon.url, account)).cookie }
  const token = (await beckon.nobody.post('/tokens', { name: 'script', ttl_seconds: 60 }, browser)).body
  return { id, ...account, browser, tokenId: token.id, script: { authorization: `Bearer ${token.token}` } }
}

const get = (path, headers) => beckon.nobody.send('GET', path, undefined, headers)
const deactivate = ({ id }) => beckon.admin.patch(`/people/${id}`, { active: false })
const changePassword = (headers) =>
  beckon.nobody.post('/password/change', { current_password: password, password: 'another few words' }, headers)
const reset = async ({ email }) =>
  beckon.nobody.post('/password/reset', { token: tokenOf(await createResetLink(beckon.ctx, email)), password })

/** Nothing is sent to it: no request waits for these people. */
async function subscribe(headers) {
  const keys = { p256dh: newPushKeys().publicKey, auth: 'A'.repeat(22) }
  const reply = await beckon.nobody.post(
    '/notifications/push',
    { endpoint: `${beckon.url}/${++joined}`, keys },
    headers,
  )
  expect(reply.status).toBeLessThan(300)
  return async () => (await beckon.ctx.db.channel.count({ where: { id: reply.body.id } })) > 0
}

/** Resolves once `start` has a wait under way on a request. */
async function waiting(start) {
  const watch = vi.spyOn(beckon.ctx.bus, 'watch')
  const reply = start()
  await expect.poll(() => watch.mock.calls.flat().map(({ topic }) => topic), { timeout: 20_000 }).toContain('request')
  watch.mockRestore()
  return { reply }
}

test.each([
  [
    'a token is revoked',
    'script',
    (person) => beckon.nobody.post(`/tokens/${person.tokenId}/revoke`, {}, person.browser),
  ],
  ['a token expires', 'script', () => beckon.advance(60_000)],
  ['a token’s password is changed', 'script', (person) => changePassword(person.browser)],
  ['a token’s password is reset', 'script', reset],
  ['a token’s person is deactivated', 'script', deactivate],
  [
    'a browser signs out',
    'browser',
    (person) => fetch(beckon.url + SIGN_OUT_PATH, { method: 'POST', headers: person.browser }),
  ],
  ['a browser’s password is changed elsewhere', 'browser', (person) => changePassword(person.script)],
  ['a browser’s person is deactivated', 'browser', deactivate],
])('when %s, its long poll, event stream and push end', async (_, way, end) => {
  const person = await join()
  const headers = person[way]
  const agent = await beckon.addAgent()
  const { id } = (await agent.post('/requests', QUESTION)).body
  const subscribed = await subscribe(headers)
  const stream = await fetch(`${beckon.url}/api/v1/events`, { headers })
  const poll = await waiting(() => get(`/requests/${id}?wait=120`, headers))
  await end(person)
  const later = (await agent.post('/requests', QUESTION)).body
  expect((await poll.reply).status).toBe(401)
  expect(await stream.text()).not.toContain(later.id)
  expect((await get('/people/me', headers)).status).toBe(401)
  await beckon.runJobs()
  expect(await subscribed()).toBe(false)
})

test('push ends when its sign-in expires', async () => {
  const person = await join()
  const subscribed = await subscribe(person.browser)
  await beckon.runJobs()
  expect(await subscribed()).toBe(true)
  await beckon.ctx.db.signIn.updateMany({ where: { userId: person.id }, data: { expiresAt: beckon.ctx.now() } })
  await beckon.runJobs()
  expect(await subscribed()).toBe(false)
})

test('a wait that no signal reaches still does not hear the answer', async () => {
  const person = await join()
  const { id } = (await (await beckon.addAgent()).post('/requests', QUESTION)).body
  const poll = await waiting(() => get(`/requests/${id}?wait=120`, person.script))
  await beckon.ctx.db.token.update({ where: { id: person.tokenId }, data: { revokedAt: new Date() } })
  await beckon.admin.post(`/requests/${id}/answer`, { value: 'db-7' })
  expect((await poll.reply).status).toBe(401)
})

test('a call whose body arrives after its token ended is refused', async () => {
  const person = await join()
  const headers = { ...person.script, expect: '100-continue' }
  const call = httpRequest(`${beckon.url}/api/v1/agents`, { method: 'POST', headers })
  const status = new Promise((resolve) => call.on('response', (reply) => resolve(reply.resume().statusCode)))
  await new Promise((resolve) => call.on('continue', resolve))
  await reset(person)
  call.end(JSON.stringify({ name: 'late' }))
  expect(await status).toBe(401)
})

test('a new password keeps this browser and its push, and withdraws open invitations', async () => {
  const person = await join()
  const subscribed = await subscribe(person.browser)
  const { url } = (await beckon.nobody.post('/invitations', { role: 'admin' }, person.script)).body
  await changePassword(person.browser)
  expect([(await get('/people/me', person.browser)).status, await subscribed()]).toEqual([200, true])
  expect((await beckon.nobody.post('/links/inspect', { kind: 'invitation', token: tokenOf(url) })).status).toBe(409)
})

test('a token lasts 90 days unless another time is chosen, and says what to do afterwards', async () => {
  const { email } = await join()
  const logIn = async (terms) => (await beckon.nobody.post('/login', { email, password, ...terms })).body
  const [usual, lasting] = [await logIn({}), await logIn({ ttl_seconds: null })]
  expect(Date.parse(usual.expires_at) - Date.parse(usual.created_at)).toBe(TOKEN_SECONDS * 1000)
  beckon.advance(TOKEN_SECONDS * 1000)
  expect((await testClient(beckon.url, usual.token).get('/people/me')).body.detail).toMatch(/expired.*beckon login/)
  expect((await testClient(beckon.url, lasting.token).get('/people/me')).status).toBe(200)
})

describe('deactivating a person', () => {
  const read = (id) => ({ call_id: id, tool: 'read_file', args: { path: '/a' } })

  test('stops their agents, waiting calls included, until each is handed over', async () => {
    const owner = await beckon.addPerson('member')
    const agent = await beckon.addAgent({}, owner)
    const gated = agent.post('/gate?wait=120', { call_id: 'push', tool: 'shell', args: { command: 'git push' } })
    const { id } = await nextPending(agent)
    const poll = await waiting(() => agent.get(`/requests/${id}?wait=120`))
    await deactivate(owner)
    const replies = [await gated, await poll.reply, await agent.post('/gate', read('a')), await agent.get('/context')]
    for (const { status, body } of replies)
      expect([status, body.detail]).toEqual([401, expect.stringContaining('owner')])
    expect((await beckon.admin.get(`/agents/${agent.id}`)).body.stopped).toBe('owner_deactivated')
    await beckon.admin.patch(`/agents/${agent.id}`, { owner_id: beckon.admin.id })
    expect((await agent.post('/gate', read('b'))).body.decision).toBe('allow')
  })

  test('hands their agents over in the same change, or changes nothing', async () => {
    const [owner, heir] = [await beckon.addPerson('member'), await beckon.addPerson('member')]
    const agent = await beckon.addAgent({}, owner)
    const handTo = ({ id }) => beckon.admin.patch(`/people/${owner.id}`, { active: false, hand_agents_to: id })
    for (const unfit of [owner, await beckon.addPerson('auditor')]) expect((await handTo(unfit)).status).toBe(422)
    expect((await owner.get('/people/me')).status).toBe(200)
    await handTo(heir)
    expect((await heir.get(`/agents/${agent.id}`)).body).toMatchObject({ owner_id: heir.id, stopped: null })
    expect((await agent.get('/context')).status).toBe(200)
  })

  test('making them an auditor stops their agents too, unless it hands them over', async () => {
    const [owner, other] = [await beckon.addPerson('member'), await beckon.addPerson('member')]
    const [kept, handed] = [await beckon.addAgent({}, owner), await beckon.addAgent({}, other)]
    await beckon.admin.patch(`/people/${owner.id}`, { role: 'auditor' })
    await beckon.admin.patch(`/people/${other.id}`, { role: 'auditor', hand_agents_to: beckon.admin.id })
    expect((await kept.post('/gate', read('a'))).body).toMatchObject({
      status: 401,
      detail: expect.stringContaining('auditor'),
    })
    expect((await owner.get(`/agents/${kept.id}`)).body.stopped).toBe('owner_auditor')
    expect((await handed.post('/gate', read('a'))).body.decision).toBe('allow')
  })

  test('stops a key that the gate has just seen', async () => {
    const owner = await beckon.addPerson('member')
    const agent = await beckon.addAgent({}, owner)
    await agent.post('/gate', read('a'))
    await deactivate(owner)
    expect((await agent.post('/gate', read('b'))).status).toBe(401)
  })

  test.each(ERAS)('ends their agent’s wait over %s MCP', async (era) => {
    const owner = await beckon.addPerson('member')
    const agent = await beckon.addAgent({}, owner)
    const { id } = (await agent.post('/requests', QUESTION)).body
    const client = await connectMcp(era, mcpOverHttp(beckon.url, agent.key))
    const call = await waiting(() =>
      client.callTool({ name: 'human_wait', arguments: { request_id: id, wait_seconds: 120 } }),
    )
    await deactivate(owner)
    expect(textOf(await call.reply)).toContain('owner is deactivated')
    await expect(client.listTools()).rejects.toThrow()
    await client.close()
  })

  test('stops the messages that are addressed to them', async () => {
    const person = await beckon.addPerson('member')
    const add = async (body) => (await beckon.admin.post('/channels', body)).body.id
    const mail = { kind: 'email', url: beckon.url.replace('http', 'smtp') }
    const ids = [
      await add({ kind: 'ntfy', url: `${beckon.url}/topic`, person_id: person.id }),
      await add({ ...mail, to: person.email }),
      await add({ ...mail, to: [person.email, 'team@example.com'] }),
    ]
    await deactivate(person)
    expect(await beckon.ctx.db.channel.findMany({ where: { id: { in: ids } }, orderBy: { id: 'asc' } })).toMatchObject([
      { enabled: false },
      { enabled: false },
      { enabled: true, recipients: ['team@example.com'] },
    ])
  })
})
