import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { Beckon } from '../../../client/beckon.ts'
import { DAY_MS } from '../../../contract/common.ts'
import { sha256 } from '../../../core/proof/digest.ts'
import { startBeckon, type TestBeckon, type TestPerson } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

let beckon: TestBeckon
let owner: TestPerson
beforeAll(async () => {
  beckon = await startBeckon()
  owner = await beckon.addPerson('member', ['*'])
})
afterAll(() => beckon.close())

async function begin(first = {}) {
  const agent = await beckon.addAgent({}, owner)
  const report = async (fields) => (await agent.post('/sessions/report', { session: 'run', ...fields })).body
  const { id } = await report(first)
  return {
    agent,
    id,
    report,
    read: async (who = owner) => (await who.get(`/sessions?agent_id=${agent.id}`)).body.items[0],
    cards: async (who = owner) => (await who.get(`/requests?status=pending&agent_id=${agent.id}`)).body.items,
    send: (text, who = owner) => who.post(`/sessions/${id}/messages`, { text }),
    receive: async (wait = 0) => (await agent.get(`/messages?session=run&wait=${wait}`)).body,
  }
}

const rawly = (who, method, path, { headers, ...init }) =>
  fetch(`${beckon.url}/api/v1${path}`, {
    method,
    headers: { authorization: `Bearer ${who.secret}`, 'content-type': 'application/json', ...headers },
    ...init,
  })

test('a session works, waits, finishes and works again', async () => {
  const { agent, report, read, cards } = await begin({ prompt: 'Fix the\nlogin', branch: 'fix' })
  expect(await read()).toMatchObject({ title: 'Fix the login', branch: 'fix', state: 'working', last_message: null })

  const push = await gateShell(agent, 'git push')
  const [asked] = await cards()
  expect(asked.from_session).toMatchObject({ title: 'Fix the login', branch: 'fix' })
  expect(await read()).toMatchObject({ state: 'waiting', state_since: asked.created_at, awaits: [{ mine: true }] })
  const { body: denied } = await owner.post(`/requests/${push.request_id}/deny`, {})
  expect(await read()).toMatchObject({ state: 'working', state_since: denied.settled_at })

  await report({ state: 'finished', message: 'Done.' })
  await report({ state: 'finished', message: 'Done.' })
  expect(await read()).toMatchObject({ state: 'finished', last_message: 'Done.' })
  expect(await cards()).toMatchObject([{ kind: 'turn', context: 'Done.' }])

  await report({ prompt: 'Now the logout' })
  expect(await read()).toMatchObject({ title: 'Fix the login', state: 'working' })
  expect(await cards()).toEqual([])
})

test.each([
  ['a call', ({ agent }) => gateShell(agent, 'ls')],
  ['its end', ({ agent }) => agent.post('/sessions/end', { session: 'run' })],
  ['a message', ({ send }) => send('Next')],
])('%s clears a finished turn, which was no interruption', async (_, act) => {
  const session = await begin({ state: 'finished', message: 'Done.' })
  expect(await session.cards()).toHaveLength(1)
  await act(session)
  expect((await owner.get(`/requests?agent_id=${session.agent.id}`)).body.items).toEqual([])
  expect((await owner.get(`/insights?agent_id=${session.agent.id}`)).body.total.interruptions).toBe(0)
})

test('a reply to the card is one message, and one receiver gets it', async () => {
  const { agent, id, cards, receive, read } = await begin({ state: 'finished', message: 'Done.' })
  const [card] = await cards()
  const waiting = receive(10)
  for (const _ of [1, 2])
    expect((await owner.post(`/requests/${card.id}/answer`, { value: 'Push it' })).status).toBe(200)
  const { items } = await waiting
  expect(items).toEqual([{ id: expect.any(String), text: 'Push it' }])
  expect(await receive()).toEqual({ items })

  const ack = async (receiver) => (await agent.post(`/messages/${items[0].id}/ack?receiver=${receiver}`)).body.first
  expect([await ack('a'), await ack('b'), await ack('a')]).toEqual([true, false, true])
  expect(await receive()).toEqual({ items: [] })
  expect((await owner.get(`/sessions/${id}/messages`)).body.items).toMatchObject([{ status: 'delivered' }])
  expect((await read()).state).toBe('working')
  expect((await gateShell(agent, 'git push')).decision).toBe('pending')
})

test('a message sent again under its key is one message, and an ended session takes none', async () => {
  const { agent, id, send, receive } = await begin()
  const keyed = (text) =>
    rawly(owner, 'POST', `/sessions/${id}/messages`, {
      headers: { 'idempotency-key': 'k' },
      body: JSON.stringify({ text }),
    })
  expect([(await keyed('One')).status, (await keyed('One')).status, (await keyed('Two')).status]).toEqual([
    201, 201, 422,
  ])
  expect((await receive()).items).toHaveLength(1)
  await agent.post('/sessions/end', { session: 'run' })
  expect((await send('Late')).status).toBe(409)
  expect(await receive(10)).toEqual({ items: [], ended: true })
})

test('two listeners of the client share the messages out, until the session ends', async () => {
  const { agent, send } = await begin()
  const client = new Beckon({ url: beckon.url, key: agent.key, session: 'run' })
  const heard = []
  const listening = [1, 2].map(async () => {
    for await (const { text } of client.messages()) heard.push(text)
  })
  for (const text of ['a', 'b', 'c']) await send(text)
  await vi.waitFor(() => expect(heard).toHaveLength(3))
  await client.endSession()
  await Promise.all(listening)
  expect(heard.sort()).toEqual(['a', 'b', 'c'])
})

test('the list takes as many statements for many sessions as for one', async () => {
  const { agent, report } = await begin({ state: 'finished', message: 'Done' })
  const statements = vi.spyOn(pg.Client.prototype, 'query')
  async function count() {
    // The least of several, since an earlier commit's signal may still be on its way.
    const counts = []
    for (let round = 0; round < 5; round++) {
      statements.mockClear()
      await owner.get(`/sessions?agent_id=${agent.id}`)
      counts.push(statements.mock.calls.length)
    }
    return Math.min(...counts)
  }
  const forOne = await count()
  for (const session of 'abcdef') await report({ session }).then(() => gateShell(agent, 'git push', { session }))
  expect([forOne > 0, await count()]).toEqual([true, forOne])
  statements.mockRestore()
})

test('its words reach nobody but the owner, by any path', async () => {
  await beckon.admin.post('/channels', { kind: 'webhook', url: `${beckon.url}/unused`, events: ['*'] })
  const { agent, id, report, send, read, cards } = await begin({ prompt: 'zebra prompt' })
  const { body: plan } = await agent.post('/sessions/plan', { session: 'run', plan: 'zebra plan' })
  await gateShell(agent, 'git push')
  await report({ state: 'finished', message: 'zebra turn' })
  const turn = (await cards()).find(({ kind }) => kind === 'turn')
  beckon.advance(3_600_000)
  await beckon.ctx.db.channel.updateMany({ data: { restUntil: new Date(Date.now() + 99 * DAY_MS) } })
  await beckon.runJobs()

  const { admin } = beckon
  expect(await read(admin)).toMatchObject({ title: null, last_message: null, turn_request_id: null })
  expect((await cards(admin)).map(({ kind }) => kind).sort()).toEqual(['call', 'plan'])
  expect((await admin.get(`/requests/${turn.id}`)).status).toBe(404)
  expect((await admin.post(`/requests/${turn.id}/answer`, { value: 'Mine' })).status).toBe(404)
  expect((await admin.post(`/requests/${plan.id}/answer`, { value: 'approve' })).status).toBe(403)
  expect((await admin.post(`/requests/${plan.id}/deny`, {})).status).toBe(403)
  expect((await owner.post(`/requests/${plan.id}/assign`, { to: admin.id })).status).toBe(409)
  expect((await owner.get(`/requests/${plan.id}`)).body).toMatchObject({
    context: 'zebra plan',
    assignee_ids: [owner.id],
  })
  expect((await send('Mine', admin)).status).toBe(403)
  await owner.post(`/requests/${turn.id}/answer`, { value: 'zebra reply', comment: 'zebra note' })

  const paths = ['/sessions', '/requests', `/sessions/${id}`, `/sessions/${id}/timeline`, `/sessions/${id}/messages`]
  for (const path of paths) expect(JSON.stringify((await admin.get(path)).body)).not.toContain('zebra')
  expect(JSON.stringify((await owner.get(`/sessions/${id}/timeline`)).body)).toMatch(/reply.*turn.*zebra plan.*prompt/)
  // Search, the trail, its exports and every notification are made from these.
  for (const table of ['request', 'auditEvent', 'delivery', 'alert', 'receipt']) {
    const stored = JSON.stringify(await beckon.ctx.db[table].findMany(), (_, v) => (typeof v === 'bigint' ? 0 : v))
    expect(stored).not.toContain('zebra')
    if (table === 'auditEvent') expect(stored).toContain(sha256('zebra reply'))
    if (table === 'auditEvent' || table === 'delivery') expect(stored).not.toContain(turn.id)
  }

  await admin.patch(`/agents/${agent.id}`, { owner_id: admin.id })
  for (const path of paths) expect(JSON.stringify((await admin.get(path)).body)).not.toContain('zebra')
})

test('a plan is approved or sent back, and a new one replaces it', async () => {
  const { agent, cards } = await begin()
  const propose = async (plan) => (await agent.post('/sessions/plan', { session: 'run', plan })).body.id
  const first = await propose('# One')
  expect(await propose('# One')).toBe(first)
  const second = await propose('# Two')
  expect(await cards()).toMatchObject([{ id: second, kind: 'plan', context: '# Two' }])
  await owner.post(`/requests/${second}/answer`, { value: 'revise', comment: 'Smaller' })
  const { result } = (await agent.get(`/requests/${second}`)).body
  expect(result).toMatchObject({ approved: false, value: 'revise', comment: 'Smaller' })
})

test('a paused session is refused, even if it begins again, and is told when it may go on', async () => {
  const { agent, id, send, receive, read } = await begin()
  const push = await gateShell(agent, 'git push')
  const waiting = push.again(10)
  await beckon.admin.post(`/sessions/${id}/pause`)
  expect(await waiting).toMatchObject({ decision: 'deny', rule: 'paused' })
  await send('Held')
  expect(await receive()).toEqual({ items: [] })
  expect((await gateShell(agent, 'ls', { session: 'other' })).decision).toBe('allow')
  await agent.post('/sessions/end', { session: 'run' })
  expect(await gateShell(agent, 'ls')).toMatchObject({ decision: 'deny', rule: 'paused' })

  const again = await read()
  expect((await owner.post(`/sessions/${again.id}/resume`)).status).toBe(403)
  await beckon.admin.post(`/sessions/${again.id}/resume`)
  expect((await receive()).items).toMatchObject([{ from: 'beckon' }])
  expect((await gateShell(agent, 'ls')).decision).toBe('allow')
})

test('a session that a person ends stays ended until the next prompt', async () => {
  const { agent, report, read } = await begin({ prompt: 'Fix it' })
  await owner.post('/sessions/end', { session: 'run', agent_id: agent.id })
  expect(await gateShell(agent, 'ls')).toMatchObject({ decision: 'deny', rule: 'session_ended' })
  expect((await agent.post('/requests', { dimension: 'information', question: 'Why?', session: 'run' })).status).toBe(
    409,
  )
  expect(await report({ state: 'finished' })).toMatchObject({ state: 'ended' })
  expect(await read()).toBeUndefined()
  await report({ prompt: 'Go on' })
  expect((await gateShell(agent, 'ls')).decision).toBe('allow')
})

test('a card says whether its agent waits, and only a late approval becomes a message', async () => {
  const { agent, cards, receive } = await begin()
  const prompt = await gateShell(agent, 'git push origin one')
  await owner.post(`/requests/${prompt.request_id}/approve`, {})
  await prompt.again()

  const late = await gateShell(agent, 'git push origin two')
  const isWaiting = async () => (await cards())[0].agent_waiting
  expect(await isWaiting()).toBe(true)
  beckon.advance(20_000)
  expect(await isWaiting()).toBe(false)
  const gone = new AbortController()
  rawly(agent, 'GET', `/requests/${late.request_id}?wait=60`, { signal: gone.signal }).catch(() => {})
  await vi.waitFor(async () => expect(await isWaiting()).toBe(true))
  gone.abort()
  await vi.waitFor(async () => expect(await isWaiting()).toBe(false))

  const waiting = receive(10)
  await sleep(100)
  await owner.post(`/requests/${late.request_id}/approve`, {})
  const { items } = await waiting
  expect(items).toMatchObject([{ from: 'beckon', text: expect.stringContaining('git push origin two') }])
  expect(await receive()).toEqual({ items })
  expect((await gateShell(agent, 'git push origin two', { join: true })).decision).toBe('allow')
  expect(await receive()).toEqual({ items: [] })
})

test('the owner is alerted of a finished turn after a pause, unless they have seen it', async () => {
  const channel = { id: 'chn_own', kind: 'ntfy', name: 'Phone', url: beckon.url, personal: true, personId: owner.id }
  const now = beckon.ctx.now()
  await beckon.ctx.db.channel.create({ data: { ...channel, restUntil: now, refilledAt: now, createdAt: now } })
  const finish = async (fields) => (await begin({ state: 'finished', ...fields })).read()
  const [typed, remote] = [await finish({ prompt: 'Go' }), await finish({})]
  const dueIn = async ({ turn_request_id: requestId, state_since }) =>
    (await beckon.ctx.db.alert.findMany({ where: { requestId } })).map(({ dueAt }) => dueAt - new Date(state_since))
  expect([await dueIn(typed), await dueIn(remote)]).toEqual([[30_000], [5000]])
  await owner.post('/sessions/seen', { request_ids: [typed.turn_request_id] })
  expect([await dueIn(typed), await dueIn(remote)]).toEqual([[], [5000]])
  await beckon.ctx.db.channel.delete({ where: { id: channel.id } })
})

test('the timeline pages through everything once, in order', async () => {
  const { agent, id, report, send } = await begin({ prompt: 'Go' })
  await gateShell(agent, 'ls')
  await agent.post('/requests', { dimension: 'information', question: 'Which?', session: 'run' })
  await report({ state: 'finished', changes: { files: [{ path: 'a.ts', added: 3, removed: 1 }] } })
  await send('More')
  const types = []
  for (let cursor = ''; cursor !== null; ) {
    const { body } = await owner.get(`/sessions/${id}/timeline?limit=2${cursor && `&cursor=${cursor}`}`)
    types.push(...body.items.map(({ type }) => type))
    cursor = body.next_cursor
  }
  expect(types).toEqual(['message', 'turn', 'request', 'call', 'prompt'])
  expect((await owner.get(`/sessions/${id}`)).body.changes).toMatchObject({ added: 3, files: [{ path: 'a.ts' }] })
})

test('words are masked, and go after 14 days', async () => {
  const token = `ghp_${randomUUID().replaceAll('-', '')}abcd`
  const { id, send } = await begin({ title: `Use ${token}`, state: 'finished', message: `Used ${token}` })
  await send(`Try ${token}`)
  const stored = async () =>
    JSON.stringify(await beckon.ctx.db.session.findUnique({ where: { id }, include: { entries: true } }))
  expect((await stored()).match(/\[masked]/g)).toHaveLength(3)
  expect(await stored()).not.toContain(token)
  beckon.advance(14 * DAY_MS + 1000)
  expect((await owner.get(`/sessions/${id}`)).body).toMatchObject({ title: null, last_message: null, state: 'ended' })
  await beckon.runJobs()
  expect(await stored()).not.toContain('[masked]')
})
