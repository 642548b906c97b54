import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { UNFINISHED_RESTORE } from '../../db/backup/load.ts'
import { startBeckon, type TestBeckon, type TestPerson } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { objectsIn, SLACK_TOKENS, type SlackStandIn, startSlack } from '../../testing/slack.ts'
import { dispatchDeliveries } from '../deliveries/dispatch.ts'
import { confirmAsOperator, listUnconfirmed } from '../people/unconfirmed.ts'
import { finishRestore } from '../restore/finish.ts'
import { connectToSlack } from './connection.ts'
import { startSlackLink } from './links.ts'
import { updateSlackMessages } from './messages.ts'

const PATIENT = { timeout: 30_000 }
let beckon: TestBeckon
let slack: SlackStandIn
let admin: TestPerson
let app: { id: string }
let people = 0

const connected = (wanted = true) =>
  vi.waitFor(async () => {
    await connectToSlack(beckon.ctx)
    expect((await admin.get('/slack')).body.app.connected).toBe(wanted)
    expect(slack.sockets.size).toBe(wanted ? 1 : 0)
  }, PATIENT)

beforeAll(async () => {
  beckon = await startBeckon()
  slack = await startSlack()
  admin = beckon.admin
  beckon.ctx.slackApiUrl = slack.url
  app = (await admin.send('PUT', '/slack/app', SLACK_TOKENS)).body
  await connected()
})
afterEach(() => {
  slack.failure = () => undefined
})
afterAll(async () => {
  await beckon.close()
  slack.close()
})

/** Lets `ms` pass, then sends and updates all that is due. */
async function catchUp(ms = 0) {
  await beckon.ctx.underway.ended(30_000)
  beckon.advance(ms)
  for (const step of [0, 1000]) {
    beckon.advance(step)
    await beckon.ctx.db.channel.updateMany({ data: { restUntil: beckon.ctx.now() } })
    await dispatchDeliveries(beckon.ctx)
    await beckon.ctx.underway.ended(30_000)
  }
  await updateSlackMessages(beckon.ctx)
}

const codeFor = async ({ id, name }) =>
  (await startSlackLink(beckon.ctx, { type: 'person', id, name, role: 'member', via: 'browser' })).command

async function linked(authority = ['*']) {
  const person = await beckon.addPerson('member', authority)
  const user = `U${++people}`
  expect((await slack.command(user, await codeFor(person))).text).toContain(`count as ${person.name}`)
  return { ...person, user, agent: await beckon.addAgent({}, person) }
}

const messageOf = (id, { user }) =>
  slack.messages.findLast(
    ({ channel, blocks }) => channel === user.replace('U', 'D') && JSON.stringify(blocks).includes(id),
  )
const wordsOf = ({ blocks }) =>
  objectsIn(blocks)
    .flatMap(({ text }) => (typeof text === 'string' ? text : []))
    .join('\n')
const buttonsOf = ({ blocks }) => objectsIn(blocks).flatMap((part) => (part.type === 'button' ? part.text.text : []))
const read = async (id) => (await admin.get(`/requests/${id}`)).body

async function ask(person, fields) {
  const { body } = await person.agent.post('/requests', { dimension: 'information', question: 'Which?', ...fields })
  await catchUp()
  return { id: body.id, message: messageOf(body.id, person) }
}

async function call(person, command = 'npm publish', fields = {}) {
  const gated = await gateShell(person.agent, command, fields)
  const id = gated.request_id
  await catchUp()
  return { id, gated, message: messageOf(id, person) }
}

/** What the person is told, alone, after a click. */
async function refused(user, message, label, team) {
  const before = slack.ephemerals.length
  await slack.click(user, message, label, team)
  await catchUp()
  expect(slack.ephemerals.slice(before)).toMatchObject([{ user }])
  return wordsOf(slack.ephemerals.at(-1))
}

async function open(person, message, label = 'Answer…') {
  await slack.click(person.user, message, label)
  return slack.views.pop()
}

test('where a passkey is required, a card only links, and an older card’s button says why', async () => {
  const person = await linked()
  const earlier = await call(person)
  await beckon.ctx.db.person.update({ where: { id: person.id }, data: { passkeyRequired: true } })
  expect(await refused(person.user, earlier.message, 'Allow once')).toMatch(
    new RegExp(`passkey.*/requests/${earlier.id}`),
  )
  expect((await read(earlier.id)).status).toBe('pending')
  const { message } = await call(person, 'git push')
  expect(wordsOf(message)).toContain('It takes a passkey to allow this.')
  expect(buttonsOf(message).filter((label) => /Allow|Deny/.test(label))).toEqual(['Deny', 'Deny with a note…'])
})

describe('setting up and linking', () => {
  test('tokens are tried before they are kept, and are never shown again', async () => {
    for (const field of ['app_token', 'bot_token']) {
      const { status, body } = await admin.send('PUT', '/slack/app', {
        ...SLACK_TOKENS,
        [field]: `${SLACK_TOKENS[field]}x`,
      })
      expect([status, body.errors]).toMatchObject([
        422,
        [{ path: field, message: expect.stringContaining('does not accept') }],
      ])
    }
    const again = await admin.send('PUT', '/slack/app', { ...SLACK_TOKENS, bot_token: ` ${SLACK_TOKENS.bot_token}\n` })
    expect(again.body).toMatchObject({ id: app.id, name: 'Acme' })
    for (const path of ['/slack', '/channels', '/audit'])
      expect(JSON.stringify((await admin.get(path)).body)).not.toContain('stand-in')
  })

  test('a code works once, soon, in the app’s workspace, and for a Slack user who is nobody else’s', async () => {
    const [person, other] = [await beckon.addPerson('member'), await linked()]
    const old = await codeFor(person)
    beckon.advance(11 * 60_000)
    expect((await slack.command('UA', old)).text).toMatch(/too old/)
    const code = await codeFor(person)
    expect((await slack.command('UA', code, 'T2')).text).toMatch(/wrong/)
    expect((await slack.command(other.user, code)).text).toMatch(/another person/)
    expect((await slack.command('UA', '/beckon')).text).toMatch(/get a code/)
    expect((await person.get('/slack')).body.link).toBeNull()
    await slack.command('UA', code)
    expect((await slack.command('UB', code)).text).toMatch(/used/)
    expect((await person.get('/slack')).body.link).toMatchObject({ user_id: 'UA' })
  })

  test('someone who has not linked is not sent to', async () => {
    const person = await beckon.addPerson('member')
    await ask({ user: 'U0', agent: await beckon.addAgent({}, person) }, {})
    const { items } = (await admin.get('/deliveries')).body
    expect(items.filter(({ person_id }) => person_id === person.id)).toEqual([])
  })
})

describe('a click', () => {
  test('allows the exact call once, with a receipt that names Slack, however often it is pressed', async () => {
    const person = await linked()
    const command = 'npm publish --tag "<!channel>" && echo "*a*  <https://x.example|b>" > out'
    const { id, gated, message } = await call(person, command)
    expect(objectsIn(message.blocks)).toContainEqual({ type: 'text', text: command })
    expect(message.text).not.toContain('--tag')
    await Promise.all([1, 2, 3].map(() => slack.click(person.user, message, 'Allow once')))
    expect((await gated.again()).decision).toBe('allow')
    const receipts = (await admin.get(`/receipts?agent_id=${person.agent.id}`)).body.items
    expect(receipts).toMatchObject([
      { approvers: [{ person: { id: person.id }, via: 'slack' }], limits: { lasts: 'once' } },
    ])
    await catchUp()
    expect(wordsOf(messageOf(id, person))).toContain(`Approved by ${person.name}`)
    expect(buttonsOf(messageOf(id, person))).toEqual([])
    expect(await refused(person.user, message, 'Deny')).toContain('already ended')
  })

  test('beside a push’s commits, can give the grant that is recommended for the session', async () => {
    const person = await linked()
    const commit = { id: 'a'.repeat(40), subject: 'Mend the form' }
    const push = { remote: 'origin', address: 'https://example.com/acme/app', ref: 'topic', default_branch: 'main' }
    const facts = {
      pushes: [
        {
          ...push,
          step: '/repo origin topic',
          forced: false,
          commits_first: false,
          tip: commit.id,
          commits: [commit],
          commit_count: 1,
        },
      ],
    }
    const { message } = await call(person, 'git push origin topic', { facts })
    expect(wordsOf(message)).toMatch(/The branch topic on origin.*aaaaaaaa Mend the form.*For this session, it may/s)
    await slack.click(person.user, message, 'Allow for this session')
    const { items } = (await admin.get(`/grants?agent_id=${person.agent.id}`)).body
    expect(items).toMatchObject([{ lasts: 'session', scopes: expect.arrayContaining(['git.push:origin/topic']) }])
  })

  test('denies, with or without a note', async () => {
    const person = await linked()
    const [first, second] = [await call(person), await call(person, 'npm publish --tag next')]
    await slack.click(person.user, first.message, 'Deny')
    const view = await open(person, second.message, 'Deny with a note…')
    expect(await slack.submit(person.user, view, { 'A note for the agent': 'Not today' })).toEqual({})
    expect(await read(first.id)).toMatchObject({ status: 'denied', settled_by: { id: person.id } })
    expect(await read(second.id)).toMatchObject({ status: 'denied', result: { comment: 'Not today' } })
  })

  test('counts only from a linked, active person, within their authority', async () => {
    const [owner, weak, gone, unlinked, auditor] = [
      await linked(),
      await linked([]),
      await linked(),
      await linked(),
      await linked(),
    ]
    const { id, message } = await call(owner)
    await admin.patch(`/people/${gone.id}`, { active: false })
    await admin.patch(`/people/${gone.id}`, { active: true })
    await admin.patch(`/people/${auditor.id}`, { role: 'auditor' })
    await unlinked.send('DELETE', '/slack/link')
    for (const [user, team] of [['UNOBODY'], [gone.user], [unlinked.user], [owner.user, 'T2']])
      expect(await refused(user, message, 'Allow once', team)).toMatch(/not linked.*settings\/notifications/s)
    expect(await refused('UNOBODY', message, 'Deny')).toMatch(/not linked/)
    expect(await refused(auditor.user, message, 'Deny')).toMatch(/auditor/)
    expect(await refused(weak.user, message, 'Allow once')).toMatch(new RegExp(`does not cover[^]*/requests/${id}`))
    expect((await read(id)).status).toBe('pending')
  })

  test.each([
    ['clipped', `npm publish --tag ${'x'.repeat(8000)}`, /too long/],
    ['masked', `npm publish --token=ghp_${'a1B2'.repeat(9)}`, /credential/],
  ])('cannot allow an action that was %s', async (_, command, why) => {
    const person = await linked()
    const { id, message } = await call(person, command)
    expect(buttonsOf(message)).toEqual(['Deny', 'Deny with a note…'])
    expect(wordsOf(message)).toMatch(why)
    expect(JSON.stringify(message)).not.toContain('ghp_')
    const forged = JSON.parse(JSON.stringify(message).replace('"action_id":"deny"', '"action_id":"allow"'))
    expect(await refused(person.user, forged, 'Deny')).toMatch(why)
    expect((await read(id)).status).toBe('pending')
  })

  test('keeps the two-person rule, and never approves an edit or a change that it did not show', async () => {
    await admin.patch('/team', { two_person_scopes: ['release.publish'] })
    onTestFinished(() => admin.patch('/team', { two_person_scopes: [] }))
    const [one, two] = [await linked(), await linked()]
    const { id, message } = await call(one)
    const stale = messageOf(id, two)
    await slack.click(one.user, message, 'Allow once')
    expect(await refused(one.user, message, 'Allow once')).toMatch(/second person/)
    expect(await refused(two.user, stale, 'Allow once')).toMatch(/has changed/)
    expect(await refused(one.user, messageOf(id, one), 'Allow once')).toMatch(/already counts/)
    expect(wordsOf(messageOf(id, two))).toContain('1 of 2')
    await slack.click(two.user, messageOf(id, two), 'Allow once')
    expect(await read(id)).toMatchObject({ status: 'approved', approvals: [{ via: 'slack' }, { via: 'slack' }] })

    const edited = await call(one, 'npm publish --tag a')
    await admin.post(`/requests/${edited.id}/approve`, { args: { command: 'npm publish --tag b' } })
    expect(await refused(one.user, edited.message, 'Allow once')).toMatch(/edited/)
    expect(buttonsOf(messageOf(edited.id, one))).not.toContain('Allow once')
    expect((await read(edited.id)).status).toBe('pending')
    await admin.post(`/requests/${edited.id}/deny`, {})
  })

  test('counts in a shared channel, as whoever pressed', async () => {
    const channel = (await admin.post('/slack/channels', { conversation: 'C123' })).body
    onTestFinished(() => admin.send('DELETE', `/channels/${channel.id}`))
    const [owner, colleague] = [await linked(), await linked()]
    const { id } = await call(owner)
    await slack.click(colleague.user, messageOf(id, { user: 'C123' }), 'Allow once')
    await catchUp()
    for (const reader of [owner, { user: 'C123' }])
      expect(wordsOf(messageOf(id, reader))).toContain(`Approved by ${colleague.name}`)
  })
})

describe('a question', () => {
  test('has its options as buttons, and free text as a modal', async () => {
    const person = await linked([])
    const choice = await ask(person, { options: ['eu', { value: { zone: 2 }, label: 'US east' }] })
    expect(buttonsOf(choice.message)).toEqual(['eu', 'US east', 'Decline', 'Decline with a note…'])
    await slack.click(person.user, choice.message, 'US east')
    expect((await read(choice.id)).result).toMatchObject({ value: { zone: 2 }, approved: false })
    const free = await ask(person, {})
    await slack.submit(person.user, await open(person, free.message), { Answer: 'a & <b>\nc' })
    expect((await read(free.id)).result.value).toBe('a & <b>\nc')
  })

  test('has its form as a modal, with errors on their fields and conditions that add fields', async () => {
    const person = await linked()
    const schema = {
      type: 'object',
      required: ['name', 'size', 'db', 'agreed'],
      properties: {
        name: { type: 'string', title: 'Name', pattern: '^[a-z]+$' },
        size: { type: 'integer', title: 'Size', maximum: 5, default: 2 },
        db: {
          type: 'object',
          title: 'Database',
          required: ['backed'],
          properties: { backed: { type: 'boolean', title: 'Backed up' } },
        },
        zones: { type: 'array', title: 'Zones', uniqueItems: true, items: { enum: ['a', 'b', 'c'] } },
        day: { type: 'string', format: 'date', title: 'Day' },
        at: { type: 'string', format: 'date-time', title: 'At' },
        agreed: { const: true, title: 'Agreed' },
        tags: { type: 'array', title: 'Tags', items: { type: 'string' } },
      },
      if: { properties: { size: { const: 5 } }, required: ['size'] },
      // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword
      then: { properties: { why: { type: 'string', title: 'Why' } }, required: ['why'] },
    }
    const { id, message } = await ask(person, { schema })
    const view = await open(person, message)
    expect(wordsOf(view)).toContain('Optional, and only in Beckon: Tags')
    const errorsBy = ({ errors }) =>
      Object.keys(errors).map((key) => view.blocks.find(({ block_id }) => block_id === key).label.text)
    const good = {
      Name: 'web',
      'Database › Backed up': 'No',
      Zones: ['a', 'c'],
      Day: '2030-01-31',
      At: 1_900_000_000,
      Agreed: ['Yes'],
    }
    expect(errorsBy(await slack.submit(person.user, view, { ...good, Size: '9', Agreed: [] }))).toEqual([
      'Size',
      'Agreed',
    ])
    expect(errorsBy(await slack.submit(person.user, view, { ...good, Name: 'WEB' }))).toEqual(['Name'])
    const grown = await slack.submit(person.user, view, { ...good, Size: '5' })
    expect(grown.response_action).toBe('update')
    expect(await slack.submit(person.user, grown.view, { ...good, Size: '5', Why: 'Load' })).toEqual({})
    expect((await read(id)).result.value).toEqual({
      ...{ name: 'web', size: 5, db: { backed: false }, zones: ['a', 'c'], why: 'Load' },
      ...{ day: '2030-01-31', at: '2030-03-17T17:46:40Z', agreed: true },
    })
  })

  test.each([
    ['a list', { schema: { type: 'array', items: { type: 'string' } } }],
    ['a password', { schema: { type: 'string', format: 'password' } }],
    [
      'a default that is not shown',
      { schema: { properties: { a: { type: 'string' }, b: { type: 'array', default: ['x'] } } } },
    ],
    ['a step elsewhere', { url: 'https://pay.example.com' }],
  ])('with %s is a link', async (_, fields) => {
    const { id, message } = await ask(await linked(), fields)
    expect(buttonsOf(message)).toEqual(['Decline', 'Decline with a note…'])
    expect(wordsOf(message)).toMatch(new RegExp(`To answer it, open it in Beckon[^]*/requests/${id}`))
  })

  test('a modal that is refused says why, with the link, over what was typed', async () => {
    const [owner, weak] = [await linked(), await linked([])]
    const { id, message } = await ask(owner, {
      dimension: 'authority',
      scopes: ['git.push'],
      options: ['now', 'later'],
    })
    const reply = await slack.submit(weak.user, await open(weak, message, 'Allow once…'), { Answer: 'now' })
    expect(reply.response_action).toBe('push')
    expect(wordsOf(reply.view)).toMatch(new RegExp(`does not cover git.push[^]*/requests/${id}`))
    await slack.submit(owner.user, await open(owner, message, 'Allow once…'), { Answer: 'later' })
    expect((await read(id)).result).toMatchObject({ approved: true, value: 'later' })
  })
})

describe('a session', () => {
  const report = (person, fields) =>
    person.agent.post('/sessions/report', { session: 'run', title: 'Mend the login', branch: 'fix/login', ...fields })
  const pending = async (person) =>
    (await person.get(`/requests?status=pending&agent_id=${person.agent.id}`)).body.items[0]

  test('is named by its title, and shows its plan, only in its owner’s direct messages', async () => {
    const channel = (await admin.post('/slack/channels', { conversation: 'C777' })).body
    onTestFinished(() => admin.send('DELETE', `/channels/${channel.id}`))
    const [owner, colleague] = [await linked(), await linked()]
    await report(owner, {})
    const { id, message } = await call(owner)
    expect(message.text).toMatch(/^“Mend the login” needs approval/)
    await admin.post(`/requests/${id}/assign`, { to: colleague.id })
    const plan = (await owner.agent.post('/sessions/plan', { session: 'run', plan: '1. Read the login code' })).body
    await catchUp()
    expect(messageOf(id, colleague).text).toContain('test agent on fix/login needs approval')
    expect(buttonsOf(messageOf(plan.id, { user: 'C777' }))).toEqual([])
    expect(await refused(colleague.user, messageOf(plan.id, owner), 'Approve the plan')).toMatch(/Only the owner/)
    await slack.click(colleague.user, messageOf(id, { user: 'C777' }), 'Allow once')
    expect(wordsOf(messageOf(plan.id, owner))).toContain('1. Read the login code')
    const view = await open(owner, messageOf(plan.id, owner), 'Send it back…')
    await slack.submit(owner.user, view, { 'A note for the agent': 'Test first' })
    await catchUp()
    expect((await owner.agent.get(`/requests/${plan.id}`)).body.result).toMatchObject({
      value: 'revise',
      comment: 'Test first',
    })
    expect((await read(id)).status).toBe('approved')
    const others = slack.messages.filter((each) => each.channel !== messageOf(id, owner).channel)
    expect(JSON.stringify([others, slack.ephemerals])).not.toMatch(/the login/)
  })

  test('that has finished takes its next instruction, once', async () => {
    const person = await linked()
    await report(person, { state: 'finished', message: 'All tests pass.' })
    await catchUp(60_000)
    const message = messageOf((await pending(person)).id, person)
    expect(message.text).toBe('“Mend the login” has finished: All tests pass.')
    const view = await open(person, message, 'Reply…')
    await Promise.all(
      [1, 2].map(() => slack.submit(person.user, view, { 'The next instruction': 'Open a pull request' })),
    )
    const { items } = (await person.agent.get('/messages?session=run')).body
    expect(items).toMatchObject([{ text: expect.stringContaining('Open a pull request') }])
  })
})

describe('nothing is lost', () => {
  test('a burst is five cards, most urgent first, and one message for the rest', async () => {
    const person = await linked()
    for (let n = 0; n < 8; n++)
      await person.agent.post('/requests', {
        dimension: 'information',
        question: `Q${n}`,
        urgency: n === 7 ? 'high' : 'low',
      })
    const before = slack.messages.length
    await catchUp()
    const sent = slack.messages.slice(before)
    expect(sent.map((message) => buttonsOf(message).length > 0)).toEqual([true, true, true, true, true, false])
    expect([sent[0].text, sent[5].text]).toMatchObject([
      expect.stringContaining('Q7'),
      expect.stringContaining('3 updates'),
    ])
  })

  test.each([503, 429])('while Slack answers %i, messages and their updates wait', async (status) => {
    const person = await linked()
    const first = await call(person)
    slack.failure = () => status
    await admin.post(`/requests/${first.id}/deny`, {})
    const second = await call(person, 'npm publish --tag b')
    expect([second.message, messageOf(first.id, person)]).toEqual([undefined, first.message])
    slack.failure = () => undefined
    await catchUp(60_000)
    expect(wordsOf(messageOf(first.id, person))).toContain(`Denied by ${admin.name}`)
    expect(buttonsOf(messageOf(second.id, person))).toContain('Allow once')
  })

  test('a message ends with its deadline, and one that Slack will not draw is a link', async () => {
    const person = await linked()
    slack.failure = (_, { blocks }) => (blocks?.includes('"actions"') ? 'invalid_blocks' : undefined)
    const { id, message } = await ask(person, { timeout_ms: 20_000 })
    expect(buttonsOf(message)).toEqual([])
    beckon.advance(20_000)
    await beckon.runJobs()
    await catchUp()
    expect(wordsOf(messageOf(id, person))).toContain('Expired unanswered')
  })

  test('a message that was posted and never recorded still works, and updates', async () => {
    const person = await linked()
    const { id, message } = await call(person)
    await beckon.ctx.db.slackMessage.deleteMany({ where: { requestId: id } })
    await slack.click(person.user, message, 'Allow once')
    await catchUp()
    expect(wordsOf(messageOf(id, person))).toContain('Approved by')
  })

  test('the socket comes back after a renewal and an outage, and closes when the app is off', async () => {
    const person = await linked()
    const { id, message } = await call(person)
    const [first] = slack.sockets
    first.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }))
    await vi.waitFor(() => expect(slack.sockets.size).toBe(2), PATIENT)
    first.close()
    await connected()

    slack.failure = () => 503
    for (const socket of slack.sockets) socket.send(JSON.stringify({ type: 'disconnect', reason: 'warning' }))
    await connected(false)
    expect((await admin.get('/slack')).body.app.error).toBe('Slack answered 503.')
    slack.failure = () => undefined
    await connected()
    const [dropped] = slack.sockets
    dropped.terminate()
    await vi.waitFor(() => expect([...slack.sockets].some((socket) => socket !== dropped)).toBe(true), PATIENT)
    await connected()
    await slack.click(person.user, message, 'Allow once')
    expect((await read(id)).status).toBe('approved')

    await admin.patch(`/channels/${app.id}`, { enabled: false })
    await connected(false)
  })
})

test('a link comes through a restore, and counts once its person is confirmed', async () => {
  const { ctx } = beckon
  await admin.patch(`/channels/${app.id}`, { enabled: true })
  await connected()
  const person = await linked()
  const { id, message } = await ask(person, { options: ['eu', 'us'] })
  await ctx.db.$executeRawUnsafe(`CREATE TABLE ${UNFINISHED_RESTORE} AS SELECT 'then' AS backup_made_at`)
  await finishRestore(ctx)
  const held = (await listUnconfirmed(ctx)).items.find((item) => item.id === person.id)
  expect(held.detail).toContain(`answers in Slack as ${person.user.toLowerCase()}`)
  await confirmAsOperator(ctx, [app.id])
  expect(await refused(person.user, message, 'eu')).toMatch(/not linked to an active person/)
  await confirmAsOperator(ctx, ['*'])
  await slack.click(person.user, message, 'eu')
  expect((await read(id)).result.value).toBe('eu')
})
