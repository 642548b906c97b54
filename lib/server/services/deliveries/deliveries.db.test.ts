import { Webhook } from 'standardwebhooks'
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startBeckon, type TestBeckon, type TestPerson } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { pushBrowser, startMailServer, startReceiver } from '../../testing/receivers.ts'
import { escalateUnanswered } from '../requests/reroute.ts'
import { dispatchDeliveries } from './dispatch.ts'
import { pruneDeliveries } from './list.ts'

const MINUTE = 60_000
const PATIENT = { timeout: 30_000 }
let beckon: TestBeckon
let admin: TestPerson

beforeAll(async () => {
  beckon = await startBeckon()
  admin = beckon.admin
})
afterEach(() => beckon.ctx.db.channel.deleteMany())
afterAll(() => beckon.close())

/** Lets `ms` pass, then sends all that is due, waiting out the pause in which a burst gathers. */
async function deliver(ms = 0) {
  for (const step of [ms, 1000]) {
    beckon.advance(step)
    await dispatchDeliveries(beckon.ctx)
    await beckon.ctx.underway.ended(30_000)
  }
}

async function closing(starting) {
  const server = await starting
  onTestFinished(server.close)
  return server
}

async function addChannel(kind, fields = {}) {
  const receiver = await closing(startReceiver())
  const { status, body } = await admin.post('/channels', { kind, url: `${receiver.url}/hidden-path`, ...fields })
  expect(status).toBe(201)
  const json = () => receiver.received.map((each) => JSON.parse(each.body))
  return Object.assign(receiver, { id: body.id, secret: body.secret, json })
}

async function addMail(fields = {}, login = '') {
  const server = await closing(startMailServer())
  const { body } = await admin.post('/channels', {
    kind: 'email',
    url: `smtp://${login}127.0.0.1:${server.port}`,
    ...fields,
  })
  return { ...server, id: body.id }
}

const ask = async (agent, fields = {}) =>
  (await agent.post('/requests', { dimension: 'information', question: 'Which region?', ...fields })).body
const deliveriesOf = async ({ id }) => (await admin.get(`/deliveries?channel_id=${id}`)).body.items

async function memberWithAgent(settings) {
  const person = await beckon.addPerson('member')
  if (settings) expect((await person.send('PUT', '/notifications', settings)).status).toBe(200)
  return { person, agent: await beckon.addAgent({}, person) }
}

test('a rise in level reaches the agent’s owner, and nobody else', async () => {
  const mail = await addMail()
  const { person, agent } = await memberWithAgent()
  await admin.patch(`/agents/${agent.id}`, { level: 'auto' })
  await deliver()
  expect((await deliveriesOf(mail)).map(({ status }) => status)).toEqual(['sent'])
  expect(await beckon.ctx.db.delivery.findMany({ where: { channelId: mail.id } })).toMatchObject([
    { personId: person.id },
  ])
})

describe('webhooks', () => {
  test('a program gets every event in order, signed, with ids and status and no text', async () => {
    const agent = await beckon.addAgent()
    const hook = await addChannel('webhook')
    const { request_id } = await gateShell(agent, 'rm -rf /srv/private-folder')
    const { result } = (await admin.post(`/requests/${request_id}/approve`, { comment: 'private' })).body
    await admin.post(`/grants/${result.authority_grants[0].id}/revoke`)
    await admin.patch(`/agents/${agent.id}`, { level: 'manual' })
    await deliver()

    const events = hook.received.map(({ body, headers }) => new Webhook(hook.secret).verify(body.toString(), headers))
    const dataOf = (type) => events.find((event) => event.type === type)?.data
    expect(events[0]).toMatchObject({ type: 'request.created', data: { id: request_id, status: 'pending' } })
    expect(dataOf('request.settled')).toMatchObject({ request_id, status: 'approved', scopes: ['filesystem.delete'] })
    expect(dataOf('grant.revoked').id).toBe(result.authority_grants[0].id)
    expect(dataOf('agent.level_changed')).toMatchObject({ id: agent.id, from: 'semi_auto', to: 'manual' })
    expect(JSON.stringify(events)).not.toContain('private')
    expect(new Set(hook.received.map(({ headers }) => headers['webhook-id'])).size).toBe(events.length)
  })

  test('a failure is retried under the same id after 5 s, then more slowly, and at last by hand', async () => {
    const hook = await addChannel('webhook', { events: ['request.created'] })
    hook.respond = (response) => response.writeHead(500).end()
    await ask(await beckon.addAgent())
    const before = beckon.ctx.now().getTime()
    await dispatchDeliveries(beckon.ctx)
    await beckon.ctx.underway.ended(30_000)
    const [waiting] = await deliveriesOf(hook)
    expect(waiting).toMatchObject({ status: 'pending', attempts: 1, error: expect.stringContaining('500') })
    const next = Date.parse(waiting.next_attempt_at)
    expect(before + 4000 <= next && next <= beckon.ctx.now().getTime() + 5000).toBe(true)

    for (let attempt = 0; attempt < 8; attempt++) await deliver(600 * MINUTE)
    expect(await deliveriesOf(hook)).toMatchObject([{ status: 'failed', attempts: 8, next_attempt_at: null }])
    hook.respond = (response) => response.writeHead(204).end()
    await admin.post(`/deliveries/${waiting.id}/retry`)
    await deliver()
    expect(hook.received.map(({ headers }) => headers['webhook-id'])).toEqual(Array(9).fill(waiting.id))
    expect((await admin.post(`/deliveries/${waiting.id}/retry`)).status).toBe(409)

    beckon.advance(14 * 1440 * MINUTE)
    await pruneDeliveries(beckon.ctx)
    expect(await deliveriesOf(hook)).toEqual([])
  })

  test('a redirect is not followed, a 429 rests the whole channel, and a 410 turns it off', async () => {
    const agent = await beckon.addAgent()
    const hook = await addChannel('webhook', { events: ['request.created'] })
    hook.respond = (response) => response.writeHead(307, { location: '/elsewhere' }).end()
    expect((await admin.post(`/channels/${hook.id}/test`)).body.error).toContain('Redirects are not followed')
    expect(hook.received).toHaveLength(1)
    hook.respond = (response) => response.writeHead(101, { connection: 'upgrade', upgrade: 'websocket' }).end()
    expect((await admin.post(`/channels/${hook.id}/test`)).body.error).toContain('101')

    hook.respond = (response) => response.writeHead(429, { 'retry-after': '600' }).end()
    await Promise.all([ask(agent), ask(agent)])
    await deliver()
    await deliver(5 * MINUTE)
    expect(hook.received).toHaveLength(3)

    hook.respond = (response) => response.writeHead(410).end()
    await deliver(6 * MINUTE)
    await ask(agent)
    expect((await admin.get(`/channels/${hook.id}`)).body).toMatchObject({
      enabled: false,
      last_error: 'It answered 410 Gone.',
    })
    expect((await deliveriesOf(hook)).map(({ status }) => status)).toEqual(Array(4).fill('failed'))
  })

  test('a receiver that hangs holds up no other, and two processes send each event once', async () => {
    const agent = await beckon.addAgent()
    const [dead, alive] = [await addChannel('webhook'), await addChannel('webhook')]
    dead.respond = () => {}
    const other = { ...beckon.ctx }
    for (const count of [1, 2]) {
      await ask(agent)
      await vi.waitFor(async () => {
        await Promise.all([beckon.ctx, other].map(dispatchDeliveries))
        expect(alive.received).toHaveLength(count)
      }, PATIENT)
    }
    dead.close()
    await beckon.ctx.underway.ended(30_000)
    expect(alive.received).toHaveLength(2)
  })
})

describe('messages for people', () => {
  test('Slack gets a card with a link, no arguments, and no ping or disguised link', async () => {
    const agent = await beckon.addAgent({ name: 'Releaser' })
    const slack = await addChannel('slack')
    const call = await gateShell(agent, 'git push private-remote && rm -rf /srv/private-folder')
    await deliver()
    await ask(agent, { question: '<!channel> see <https://example.com|docs> with API_KEY=private123' })
    await deliver(MINUTE)

    const [card, question] = slack.json()
    expect(card.text).toBe(
      'Releaser in session run needs approval: It wants to call shell, which needs filesystem.delete, git.push.',
    )
    expect(card.blocks.at(-1).text).toMatchObject({ type: 'mrkdwn', text: `*<${call.request_url}|Open in Beckon>*` })
    expect(card.blocks.at(-2).fields).toContainEqual(expect.objectContaining({ text: 'Risk: high' }))
    expect(question.text).toContain('&lt;!channel&gt; see &lt;https://example.com|docs&gt;')
    const withoutLinks = slack.json().map(({ blocks, ...rest }) => [rest, blocks.slice(0, -1)])
    expect(JSON.stringify(withoutLinks)).not.toMatch(/private|</)
  })

  test('a message names its session and opens its card, with the title only where its owner alone reads it', async () => {
    const other = await beckon.addPerson('admin')
    const [own, team, hook] = [
      await addChannel('ntfy', { person_id: 'me' }),
      await addChannel('slack'),
      await addChannel('webhook'),
    ]
    const led = await closing(startReceiver())
    await other.post('/channels', { kind: 'ntfy', url: `${led.url}/theirs`, person_id: admin.id })
    const agent = await beckon.addAgent()
    const session = '3f2a9c1e-0000-4000-8000-000000000000'
    await agent.post('/sessions/report', { session, title: 'Mend the login', branch: 'fix/it' })
    const { url } = await ask(agent, { session })
    await deliver()
    expect(Buffer.from(own.received[0].headers.title.slice(10, -2), 'base64').toString()).toBe(
      '“Mend the login” has a question',
    )
    expect([own, led].map(({ received }) => received[0].headers.click)).toEqual([url, url])
    expect(led.received[0].headers.title).toBe('test agent on fix/it has a question')
    expect(JSON.stringify(team.json())).toMatch(/test agent on fix\/it has a question.*Session: 3f2a9c1e"/)

    await agent.post('/sessions/report', { session, state: 'finished', message: 'The login works.' })
    await deliver(MINUTE)
    expect(String(own.received[1].body)).toContain('The login works.')
    expect(led.received[1].headers.title).toBe('test agent on fix/it has finished')
    for (const { received } of [led, team, hook])
      expect(received.map(({ body }) => String(body)).join()).not.toContain('login')
  })

  test('ntfy gets a title in any script, a priority, a link and its token', async () => {
    const ntfy = await addChannel('ntfy', { token: 'tk_example' })
    const request = await ask(await beckon.addAgent({ name: '배포' }), {
      question: '어디?\r\nX-Added: 1',
      urgency: 'high',
    })
    await deliver()
    const [{ headers, body }] = ntfy.received
    expect(headers).toMatchObject({ priority: '4', click: request.url, authorization: 'Bearer tk_example' })
    expect(Buffer.from(headers.title.slice(10, -2), 'base64').toString()).toBe('배포 has a question')
    expect(body.toString()).toMatch(/^어디\? X-Added: 1\n/)
  })

  test('a mail server mails each person their own requests, over TLS and signed in', async () => {
    const mail = await addMail({ from: 'beckon@example.com' }, 'relay:p%40ss%20word@')
    const list = await addMail({ to: 'team@example.com' })
    const { person } = await memberWithAgent()
    const agent = await beckon.addAgent({ name: 'A\r\nBcc: x@example.com' }, person)
    const request = await ask(agent, { question: 'Which?\r\n.\r\nBcc: x@example.com' })
    await deliver()
    expect(mail.mails).toMatchObject([{ to: [person.email], user: 'relay', secure: true }])
    expect(list.mails).toMatchObject([{ to: ['team@example.com'] }])
    expect(mail.mails[0].raw).not.toMatch(/^Bcc:|text\/html/im)
    expect(mail.mails[0].raw.replaceAll('=\r\n', '')).toContain(request.url)

    const wrong = await addMail({}, 'relay:wrong@')
    expect((await admin.post(`/channels/${wrong.id}/test`)).body).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('password'),
    })
    const { port, mails } = await closing(startMailServer({ secure: true }))
    const { id } = (await admin.post('/channels', { kind: 'email', url: `smtps://localhost:${port}` })).body
    await admin.post(`/channels/${id}/test`)
    expect(mails).toMatchObject([{ to: [admin.email], secure: true }])
  })

  test('only the browser can read a push message, and one that is gone is forgotten', async () => {
    const [service, browser] = [await closing(startReceiver()), pushBrowser()]
    const { public_key } = (await admin.post('/notifications/push-key')).body
    const subscribe = () => admin.post('/notifications/push', { endpoint: `${service.url}/x`, keys: browser.keys })
    await subscribe()
    const { id } = (await subscribe()).body
    const agent = await beckon.addAgent()
    const { url } = await ask(agent, { question: '한'.repeat(2000) })
    await deliver()

    expect(service.received).toMatchObject([{ headers: { 'content-encoding': 'aes128gcm', ttl: '86400' } }])
    const [{ headers, body }] = service.received
    expect(headers.authorization).toContain(`k=${public_key}`)
    expect(JSON.parse(browser.decrypt(body))).toEqual({
      title: 'test agent has a question',
      body: `${'한'.repeat(399)}…`,
      url,
    })
    expect((await (await beckon.addPerson('admin')).get(`/channels/${id}`)).status).toBe(404)

    service.respond = (response) => response.writeHead(404).end()
    await ask(agent)
    await deliver(MINUTE)
    expect((await admin.get('/channels')).body.items).toEqual([])
  })
})

describe('calm', () => {
  test('a burst becomes one message, without what was settled or answered from memory', async () => {
    const agent = await beckon.addAgent()
    const slack = await addChannel('slack')
    const first = await ask(agent, { topic: 'region' })
    await admin.post(`/requests/${first.id}/answer`, { value: 'eu', remember: true })
    await ask(agent, { topic: 'region' })
    await deliver()
    expect((await deliveriesOf(slack)).map(({ status }) => status)).toEqual(['skipped', 'skipped'])

    for (let n = 1; n <= 20; n++) await ask(agent, { question: `Question ${n}`, urgency: n === 20 ? 'high' : 'low' })
    await deliver()
    expect(slack.json()).toMatchObject([{ text: '20 updates in Beckon: test agent has a question: Question 20' }])
  })

  test('a team channel hears of endings and of other events only if it asks', async () => {
    const agent = await beckon.addAgent()
    const slack = await addChannel('slack', { events: ['request.settled', 'agent.level_changed'] })
    await admin.post(`/requests/${(await ask(agent)).id}/deny`)
    await deliver()
    await admin.patch(`/agents/${agent.id}`, { level: 'manual' })
    await deliver(MINUTE)
    expect(slack.json().map(({ text }) => text)).toEqual([
      'Request from test agent: denied. Which region?',
      'Agent level changed: test agent. From Semi-auto to Manual.',
    ])
  })

  test('the second channel is tried only when the first went unanswered, or failed', async () => {
    const { person, agent } = await memberWithAgent({ channels: { low: [] } })
    const [ntfy, mail] = [await addChannel('ntfy', { person_id: person.email }), await addMail()]
    const counts = () => [ntfy.received.length, mail.mails.length]
    await ask(agent, { urgency: 'low' })
    const answered = await ask(agent)
    await deliver()
    await person.post(`/requests/${answered.id}/answer`, { value: 'eu' })
    await deliver(6 * MINUTE)
    expect(counts()).toEqual([1, 0])

    await ask(agent)
    await deliver()
    await deliver(3 * MINUTE)
    expect(counts()).toEqual([2, 0])
    await deliver(3 * MINUTE)
    await deliver(60 * MINUTE)
    expect(counts()).toEqual([2, 1])

    ntfy.respond = (response) => response.writeHead(503).end()
    await ask(agent)
    await deliver()
    await deliver()
    expect(mail.mails).toHaveLength(2)
  })

  test('quiet hours and a snooze hold a message back, and the morning brings one', async () => {
    const inSeoul = (hours) =>
      new Date(beckon.ctx.now().getTime() + (9 + hours) * 60 * MINUTE).toISOString().slice(11, 16)
    const quiet_hours = { from: inSeoul(-1), to: inSeoul(2), time_zone: 'Asia/Seoul', allow_high: true }
    const { person, agent } = await memberWithAgent({ quiet_hours })
    const ntfy = await addChannel('ntfy', { person_id: person.id })
    const titles = () => ntfy.received.map(({ headers }) => headers.title)
    const [snoozed] = [await ask(agent), await ask(agent), await ask(agent), await ask(agent, { urgency: 'high' })]
    const until = new Date(beckon.ctx.now().getTime() + 300 * MINUTE)
    expect((await person.post(`/requests/${snoozed.id}/snooze`, { until })).status).toBe(200)
    await deliver()
    await deliver(110 * MINUTE)
    expect(titles()).toEqual(['test agent has a question'])
    await deliver(11 * MINUTE)
    expect(titles().slice(1)).toEqual(['2 updates in Beckon'])
    await deliver(200 * MINUTE)
    expect(ntfy.received.slice(2)).toMatchObject([{ headers: { click: snoozed.url } }])
  })
})

describe('who may name a destination, and which', () => {
  test('only an admin, and no secret comes back or reaches the audit trail', async () => {
    const { person, agent } = await memberWithAgent()
    const hook = await addChannel('webhook')
    for (const caller of [person, agent, await beckon.addPerson('auditor')]) {
      expect((await caller.post('/channels', { kind: 'slack', url: hook.url })).status).toBe(403)
      expect((await caller.post(`/channels/${hook.id}/test`)).status).toBe(403)
      expect((await caller.send('DELETE', `/channels/${hook.id}`)).status).toBe(403)
    }
    hook.close()
    const failed = (await admin.post(`/channels/${hook.id}/test`)).body
    expect(failed.error).toContain('refused')
    const replies = [await admin.patch(`/channels/${hook.id}`, { events: ['grant.*'] })]
    for (const path of ['/channels', '/deliveries', '/audit']) replies.push(await admin.get(path))
    replies.push(await admin.send('DELETE', `/channels/${hook.id}`))
    for (const { body } of replies) {
      expect(JSON.stringify(body)).toContain(hook.id)
      expect(JSON.stringify(body)).not.toMatch(/hidden-path|whsec_/)
    }
  })

  test.each([
    ['url', { kind: 'webhook', url: 'http://169.254.7.7/' }],
    ['url', { kind: 'slack', url: 'http://0xa9fe0707/' }],
    ['url', { kind: 'ntfy', url: 'http://[fe80::7]/topic' }],
    ['url', { kind: 'email', url: 'smtp://[::ffff:169.254.7.7]:25' }],
    ['url', { kind: 'webhook', url: 'file:///tmp/x' }],
    ['url', { kind: 'ntfy', url: 'http://127.0.0.1/' }],
    ['kind', { kind: 'pigeon', url: 'http://127.0.0.1/' }],
    ['events.0', { kind: 'webhook', url: 'http://127.0.0.1/', events: ['request.craeted'] }],
    ['from', { kind: 'email', url: 'smtp://127.0.0.1', from: 'a@example.com\r\nBcc: b@example.com' }],
    ['person_id', { kind: 'slack', url: 'http://127.0.0.1/', person_id: 'nobody' }],
  ])('a bad %s is refused when saved: %j', async (path, body) => {
    expect(await admin.post('/channels', body)).toMatchObject({ status: 422, body: { errors: [{ path }] } })
  })

  test('a member’s push endpoint cannot lead into the local network, when saved or when sent to', async () => {
    const { person } = await memberWithAgent()
    const [service, { keys }] = [await closing(startReceiver()), pushBrowser()]
    for (const endpoint of [service.url, service.url.replace('http://127.0.0.1', 'https://localhost')])
      expect((await person.post('/notifications/push', { endpoint, keys })).status).toBe(422)

    // As if its name had led somewhere public when it was saved.
    const { id } = (await admin.post('/notifications/push', { endpoint: service.url, keys })).body
    await beckon.ctx.db.channel.update({ where: { id }, data: { publicOnly: true } })
    expect((await admin.post(`/channels/${id}/test`)).body.error).toContain('local network')
    expect(service.received).toEqual([])
  })
})

describe('what holds a message up', () => {
  async function mailRefusing(codes) {
    const onRcptTo = ({ address }, _session, done) =>
      done(codes[address] && Object.assign(new Error('No'), { responseCode: codes[address] }))
    const { port, mails } = await closing(startMailServer({ onRcptTo }))
    const to = ['ann@example.com', 'bo@example.com']
    const { body } = await admin.post('/channels', { kind: 'email', url: `smtp://127.0.0.1:${port}`, to })
    await ask(await beckon.addAgent())
    await deliver()
    return { id: body.id, to, reached: () => mails.map((mail) => mail.to) }
  }

  test('a recipient who is refused for now is named, and retried alone', async () => {
    const codes = { 'bo@example.com': 451 }
    const mail = await mailRefusing(codes)
    const error = expect.stringContaining('bo@example.com (451)')
    expect(await deliveriesOf(mail)).toMatchObject([{ status: 'pending', to: mail.to, error }])
    delete codes['bo@example.com']
    await deliver(MINUTE)
    expect(mail.reached()).toEqual([['ann@example.com'], ['bo@example.com']])
    expect(await deliveriesOf(mail)).toMatchObject([{ status: 'sent', error: null }])
  })

  test.each([[['bo']], [['ann', 'bo']]])('a refusal for good of %j fails the delivery, and a test', async (names) => {
    const mail = await mailRefusing(Object.fromEntries(names.map((name) => [`${name}@example.com`, 550])))
    const failed = { status: 'failed', error: expect.stringContaining('bo@example.com (550)') }
    expect(await deliveriesOf(mail)).toMatchObject([failed])
    expect((await admin.post(`/channels/${mail.id}/test`)).body).toMatchObject(failed)
  })

  test('a 429 that names no time rests the channel too', async () => {
    const [hook, agent] = [await addChannel('webhook', { events: ['request.created'] }), await beckon.addAgent()]
    hook.respond = (response) => response.writeHead(429).end()
    for (const _ of [1, 2]) {
      await ask(agent)
      await deliver(6000)
    }
    expect(hook.received).toHaveLength(1)
  })

  test('a snooze holds it until it ends, and a note that comes with a request is in it', async () => {
    const { person, agent } = await memberWithAgent()
    const [ntfy, mail] = [await addChannel('ntfy', { person_id: person.id }), await addMail()]
    beckon.advance(MINUTE - (beckon.ctx.now().getTime() % MINUTE))
    const { id } = await ask(agent)
    await person.post(`/requests/${id}/snooze`, { until: new Date(beckon.ctx.now().getTime() + 20_000) })
    await deliver()
    expect(ntfy.received).toEqual([])
    await deliver(20_000)
    expect(ntfy.received).toHaveLength(1)
    await person.post(`/requests/${id}/assign`, { to: admin.id, comment: 'Yours, I think.' })
    await deliver()
    expect(mail.mails).toMatchObject([{ raw: expect.stringContaining('Yours, I think.') }])
    expect(await deliveriesOf(mail)).toMatchObject([{ to: [admin.email] }])
  })
})

describe('escalation', () => {
  async function assigneesAfter(minutes, { id }) {
    beckon.advance(minutes * MINUTE)
    await escalateUnanswered(beckon.ctx)
    return (await admin.get(`/requests/${id}`)).body.assignee_ids
  }
  const admins = async () =>
    (await admin.get('/people')).body.items
      .filter(({ role }) => role === 'admin')
      .map(({ id }) => id)
      .sort()

  test('an unanswered request moves to the next qualified person, who is told, then to the admins, and stays', async () => {
    const [owner, , away, next] = [
      await beckon.addPerson('member', ['ship.*']),
      await beckon.addPerson('member', ['git.*']),
      await beckon.addPerson('member', ['ship.*']),
      await beckon.addPerson('member', ['ship.*']),
    ]
    const awayUntil = new Date(beckon.ctx.now().getTime() + 1440 * MINUTE)
    await beckon.ctx.db.person.update({ where: { id: away.id }, data: { awayUntil } })
    const ntfy = await addChannel('ntfy', { person_id: next.id })
    const request = await ask(await beckon.addAgent({}, owner), { dimension: 'authority', scopes: ['ship.it'] })
    expect(await assigneesAfter(10, request)).toEqual([owner.id])
    expect(await assigneesAfter(6, request)).toEqual([next.id])
    await deliver()
    expect(ntfy.received).toMatchObject([{ headers: { title: 'Request escalated: test agent needs approval' } }])
    expect(await assigneesAfter(10, request)).toEqual([next.id])
    expect(await assigneesAfter(6, request)).toEqual(await admins())
    expect(await assigneesAfter(60, request)).toEqual(await admins())
    expect(await beckon.ctx.db.auditEvent.count({ where: { requestId: request.id, type: 'request.escalated' } })).toBe(
      2,
    )

    await admin.post(`/requests/${request.id}/assign`, { to: owner.id })
    expect(await assigneesAfter(16, request)).toEqual([next.id])
  })

  test('a question that nobody else knows goes to the admins, and a settled one goes nowhere', async () => {
    const { person, agent } = await memberWithAgent()
    const [open, settled] = [await ask(agent), await ask(agent)]
    await person.post(`/requests/${settled.id}/deny`)
    expect(await assigneesAfter(16, open)).toEqual(await admins())
    expect(await assigneesAfter(0, settled)).toEqual([person.id])
  })
})
