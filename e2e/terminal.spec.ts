import { nextPending } from '../lib/server/testing/pending.ts'
import { type E2eAgent, type E2ePerson, expect, runCli, test } from './fixtures/index.ts'
import { TOPIC_PUSH } from './fixtures/push.ts'
import { KEYS, NO_TERMINAL, Terminal } from './fixtures/terminal.ts'

test.skip(...NO_TERMINAL)

const HOSTILE = 'a\x1b]0;owned\x07\x1b[2J\rb\u202e'
const SPELT_OUT = 'a⟨U+001B⟩]0;owned⟨U+0007⟩⟨U+001B⟩[2J⟨U+000D⟩b⟨U+202E⟩'

let agent: E2eAgent
let inbox: (args: string[], person?: E2ePerson) => Terminal
test.beforeEach(async ({ server, admin, addAgent }) => {
  agent = await addAgent()
  inbox = (args, person = admin) =>
    new Terminal(['inbox', ...args], { env: { BECKON_URL: server.url, BECKON_TOKEN: person.token } })
})

const send = async (body: object): Promise<string> =>
  (await agent.post('/requests', { dimension: 'information', question: 'Which?', ...body })).body.id
const read = async (id: string) => (await agent.get(`/requests/${id}`)).body
const gate = async (command: string, more = {}) =>
  (
    await agent.post('/gate', {
      call_id: crypto.randomUUID(),
      session: 'run',
      cwd: '/repo',
      tool: 'shell',
      args: { command },
      ...more,
    })
  ).body

test('every kind of field is answered, and one that the server refuses is asked for again', async () => {
  const text = { type: 'string' }
  const properties = {
    name: { type: 'string', pattern: '^[a-z]+$' },
    notes: { type: 'string', 'x-beckon-widget': 'textarea' },
    secret: { type: 'string', format: 'password' },
    count: { type: 'integer', minimum: 1 },
    day: { type: 'string', format: 'date' },
    at: { type: 'string', format: 'date-time' },
    size: { enum: [1, 2] },
    sure: { type: 'boolean' },
    tags: { type: 'array', uniqueItems: true, items: { enum: ['red', 'green', 'blue'] } },
    order: { type: 'array', 'x-beckon-widget': 'ranked', items: { enum: ['speed', 'cost', 'safety'] } },
    hosts: { type: 'array', items: text },
    labels: { type: 'object', additionalProperties: text },
    store: {
      oneOf: [
        { title: 'Disk', properties: { kind: { const: 'disk' } }, required: ['kind'] },
        { title: 'Bucket', properties: { kind: { const: 's3' }, region: text }, required: ['kind', 'region'] },
      ],
    },
    anything: {},
    owner: { type: ['string', 'null'] },
  }
  const optional = { nickname: text, extras: { type: 'object', properties: { a: { default: 1 } } } }
  const id = await send({
    schema: { type: 'object', properties: { ...properties, ...optional }, required: Object.keys(properties) },
  })
  const terminal = inbox([id])
  await terminal.act('Answer')
  await terminal.fill('Name', 'Not Lower')
  await terminal.write('Notes', 'one 😀 two\n\n세 번째')
  await terminal.fill('Secret', 'hunter2')
  await terminal.fill('Count', '0')
  await terminal.sees('▲')
  terminal.press(`${KEYS.clear}3${KEYS.enter}`)
  await terminal.fill('Day', '2030-02-28')
  await terminal.fill('At', '2030-02-28 09:30+09:00')
  await terminal.choose('Size', '2')
  await terminal.choose('Sure', 'No')
  await terminal.tick('Tags', ['blue', 'red'])
  await terminal.rank('Order', ['safety', 'speed', 'cost'])
  for (const [index, host] of ['a', 'b'].entries()) {
    await terminal.choose('Hosts', 'Add')
    await terminal.fill(`Hosts ${index + 1}`, host)
  }
  await terminal.choose('Hosts', 'Remove hosts 1')
  await terminal.choose('Hosts', 'Done')
  await terminal.choose('Labels', 'Add')
  await terminal.fill('Name of the entry', 'team')
  await terminal.fill('team', 'web')
  await terminal.choose('Labels', 'Done')
  await terminal.choose('Store', 'Bucket')
  await terminal.fill('Region', 'eu')
  await terminal.fill('Anything', '[1, null]')
  await terminal.fill('Owner', '')
  await terminal.fill('Nickname', '')
  await terminal.choose('Extras', 'Skip')
  await terminal.act('Send answer')
  await terminal.fill('Name', 'lower')
  await terminal.act('Send answer')
  expect(await terminal.exited).toBe(0)
  expect(terminal.text).not.toContain('hunter2')
  expect((await read(id)).result.value).toEqual({
    name: 'lower',
    notes: 'one 😀 two\n\n세 번째',
    secret: 'hunter2',
    count: 3,
    day: '2030-02-28',
    at: '2030-02-28T09:30:00+09:00',
    size: 2,
    sure: false,
    tags: ['red', 'blue'],
    order: ['safety', 'speed', 'cost'],
    hosts: ['b'],
    labels: { team: 'web' },
    store: { kind: 's3', region: 'eu' },
    anything: [1, null],
    owner: null,
  })
})

test('an approval shows the whole command and the facts in order, and only a typed word grants', async () => {
  const lines = Array.from({ length: 150 }, (_, index) => `echo step-${index}`)
  const { request_id } = await gate([...lines, 'git push'].join('\n'))
  const terminal = inbox([request_id])
  await terminal.asks('What now?')
  const facts = [
    agent.name,
    'shell in /repo',
    ...lines,
    'git push',
    'Effects',
    'High risk',
    'Why it is here',
    'A yes allows',
    'If nobody acts',
  ]
  expect(terminal.text).toMatch(new RegExp(facts.join('[^]*?')))
  terminal.press(KEYS.enter)
  await terminal.fill('Type "yes"', 'y')
  await terminal.sees('Nothing was approved.')
  expect((await read(request_id)).status).toBe('pending')
  await terminal.act('Allow for this session')
  await terminal.confirm()
  await terminal.sees('Approved by Admin. Receipt')
  expect((await read(request_id)).result.authority_grants).toMatchObject([{ lasts: 'session', scopes: ['git.push'] }])
})

test('a push shows its commits, and one key chooses the recommended grant, which still takes a typed word', async () => {
  const { request_id } = await gate('git push', { facts: { pushes: [TOPIC_PUSH] } })
  const terminal = inbox([request_id])
  await terminal.asks('What now?')
  expect(terminal.text).toMatch(
    /The branch retry-uploads on origin.*Retry a failed upload.*Or press S +For this session/s,
  )
  terminal.press('s')
  await terminal.confirm()
  await terminal.sees('Approved by Admin. Receipt')
  const { result, recommended_grant } = await read(request_id)
  expect(result.authority_grants).toMatchObject([recommended_grant])
})

test('a printed card gives the command that takes the recommended grant', async ({ server, admin }) => {
  const { request_id } = await gate('git push', { facts: { pushes: [TOPIC_PUSH] } })
  const env = { BECKON_URL: server.url, BECKON_TOKEN: admin.token }
  const { stdout } = await runCli(['inbox', 'show', request_id], { env })
  expect(stdout).not.toContain('Or press')
  const [, words] = /To take the offer: beckon (.*)/.exec(stdout)
  await runCli(words.replaceAll("'", '').split(' '), { env })
  const { result, recommended_grant } = await read(request_id)
  expect(result.authority_grants).toMatchObject([recommended_grant])
})

test('an edit is shown with its own stakes, and is what gets approved', async () => {
  const { request_id } = await gate('git push')
  const terminal = inbox([request_id])
  await terminal.act('Edit')
  await terminal.fill('Command', 'npm publish')
  await terminal.choose('Arguments', 'Done')
  await terminal.sees(/Before and after[\s\S]*-git push[\s\S]*\+npm publish[\s\S]*Publish a release/)
  await terminal.act('Allow once, as edited')
  await terminal.confirm()
  await terminal.exited
  expect((await read(request_id)).result).toMatchObject({
    approved: true,
    edited: true,
    args: { command: 'npm publish' },
  })
})

test('an empty inbox waits for a request, which is then denied with a note', async () => {
  const terminal = inbox(['--agent', agent.id])
  await terminal.sees('Nothing needs you.')
  const { request_id } = await gate('git push')
  await terminal.choose('1 request waiting', agent.name)
  await terminal.act('Deny')
  await terminal.fill('A note', 'Open a pull request')
  await terminal.sees('Nothing needs you.')
  terminal.press(KEYS.interrupt)
  await terminal.exited
  expect(await read(request_id)).toMatchObject({ status: 'denied', result: { comment: 'Open a pull request' } })
})

test('prompts end when the request is settled elsewhere', async ({ admin }) => {
  const id = await send({})
  const terminal = inbox([id])
  await terminal.act('Answer')
  await terminal.asks('Your answer')
  await admin.post(`/requests/${id}/answer`, { value: 'from the browser' })
  await terminal.sees('Settled meanwhile: Answered by Admin.')
  expect(await terminal.exited).toBe(0)
})

test('a person without the authority is not offered a yes', async ({ addPerson }) => {
  const terminal = inbox([(await gate('git push')).request_id], await addPerson('member', []))
  await terminal.sees('Your authority does not cover this.')
  expect(await terminal.asks('What now?')).not.toContain('Allow')
  terminal.press(KEYS.interrupt)
  expect(await terminal.exited).toBe(0)
})

test('two people approve in turn, and the second decides on the first one’s edit', async ({ newTeam }) => {
  const { server, admin, addAgent, addPerson } = await newTeam()
  const second = await addPerson('member', ['git.push', 'release.publish'])
  await admin.patch('/team', { two_person_scopes: ['git.push', 'release.publish'] })
  agent = await addAgent()
  const { request_id } = await gate('git push')
  const open = ({ token }: E2ePerson) =>
    new Terminal(['inbox', request_id], { env: { BECKON_URL: server.url, BECKON_TOKEN: token } })

  const first = open(admin)
  await first.sees('Two people must approve: 0 of 2')
  await first.act('Edit')
  await first.fill('Command', 'npm publish --tag next')
  await first.choose('Arguments', 'Done')
  await first.act('Allow once, as edited')
  await first.confirm()
  await first.sees('A second person must approve too.')
  expect([await first.exited, (await read(request_id)).status]).toEqual([0, 'pending'])
  expect(first.text).not.toContain('Allow for')

  const again = open(admin)
  await again.sees('You have approved.')
  await again.act('Edit')
  expect(again.text).not.toContain('Allow once')
  await again.fill('Command', 'npm publish --tag beta')
  await again.choose('Arguments', 'Done')
  await again.act('Allow once, as edited')
  await again.confirm()
  await again.sees('A second person must approve too.')

  // This member could have approved the push, but not what it was edited into.
  const onlooker = open(await addPerson('member', ['git.push']))
  await onlooker.sees(/Effects +Publish a release/)
  await onlooker.act('Leave it')
  expect(await onlooker.exited).toBe(0)

  const last = open(second)
  await last.sees(/1 of 2[\s\S]*Admin approved the edited action[\s\S]*-git push\n.*\+npm publish --tag beta/)
  await last.act('Allow once')
  await last.confirm()
  await last.sees(`Approved by Admin and ${second.name}, as edited. Receipt`)
  expect((await read(request_id)).result).toMatchObject({ edited: true, args: { command: 'npm publish --tag beta' } })
})

test('a summary lists the steps that ran, and a no drops the level', async ({ admin, addAgent }) => {
  agent = await addAgent({ level: 'summary' })
  const review = async () => {
    for (const command of ['npm install typedoc', 'git commit -am Docs']) await gate(command)
    await agent.post('/sessions/end', { session: 'run' })
    const terminal = inbox([(await nextPending(agent)).id])
    await terminal.sees(/A no drops it to Semi-auto[\s\S]*2 steps that already ran\n.*typedoc.*\n.*git commit/)
    return terminal
  }
  const level = async () => (await admin.get(`/agents/${agent.id}`)).body.level

  const approving = await review()
  await approving.act('Approve these steps')
  await approving.confirm()
  await approving.sees('Approved by Admin. Receipt')
  expect(approving.text).not.toMatch(/Allow|Edit the/)
  expect([await level(), (await agent.get('/grants')).body.items]).toEqual(['summary', []])

  const denying = await review()
  await denying.act('Deny')
  await denying.fill('A note', '')
  await denying.sees('Denied by Admin.')
  expect(await level()).toBe('semi_auto')
})

test('failures in a row are shown with their errors, and a yes restores the level', async ({ admin, addAgent }) => {
  agent = await addAgent({ level: 'auto', pinned: false })
  for (const call_id of ['first', 'second', 'third']) {
    await agent.post('/gate', { call_id, session: 'run', tool: 'shell', args: { command: 'make' } })
    await agent.post('/outcomes', { call_id, ok: false, error: `The ${call_id} try failed. ${HOSTILE}` })
  }
  const terminal = inbox([(await nextPending(agent)).id])
  await terminal.sees(/Manual[\s\S]*Level change[\s\S]*goes back to Auto\. It gains no grant[\s\S]*Recent errors/)
  await terminal.sees(`The third try failed. ${SPELT_OUT}`)
  await terminal.act('Restore the level')
  await terminal.confirm()
  await terminal.sees('Approved by Admin. Receipt')
  expect(terminal.text).not.toMatch(/Allow|Edit the/)
  expect((await admin.get(`/agents/${agent.id}`)).body).toMatchObject({ level: 'auto', pinned: false })
})

test('an agent’s control characters are shown, not obeyed, and survive in a default', async () => {
  const properties = {
    text: { type: 'string', title: HOSTILE, description: HOSTILE, default: HOSTILE },
    pick: { title: 'Pick', oneOf: [{ const: 1, title: HOSTILE, description: HOSTILE }, { const: 2 }] },
  }
  const id = await send({
    question: HOSTILE,
    context: HOSTILE,
    session: HOSTILE,
    schema: { type: 'object', properties, required: ['text', 'pick'] },
  })
  const terminal = inbox([id])
  await terminal.act('Answer')
  await terminal.asks('owned')
  terminal.press(`!${KEYS.enter}`)
  await terminal.choose('Pick', SPELT_OUT)
  await terminal.act('Send answer')
  await terminal.exited
  for (const obeyed of ['\x1b]0;', '\x07', '\x1b[2J', '\u202e']) expect(terminal.raw).not.toContain(obeyed)
  expect((await read(id)).result.value).toEqual({ text: `${HOSTILE}!`, pick: 1 })
})

test('a plan is sent back with notes, and a finished turn gets its reply', async () => {
  const { body: plan } = await agent.post('/sessions/plan', { session: 'run', plan: '1. Rewrite it all' })
  const planning = inbox([plan.id])
  await planning.sees(/The plan[\s\S]*Rewrite it all/)
  await planning.act('Send it back')
  await planning.fill('A note', 'Less')
  await planning.sees('Sent back by Admin.')
  expect((await read(plan.id)).result).toMatchObject({ value: 'revise', comment: 'Less' })

  const report = { session: 'run', title: 'Tidy up', state: 'finished', message: HOSTILE }
  await agent.post('/sessions/report', report)
  const turn = inbox(['--agent', agent.id])
  await turn.choose('1 request waiting', agent.name)
  await turn.sees(SPELT_OUT)
  await turn.act('Reply')
  await turn.fill('What should it do next?', 'Push it')
  await turn.sees('Answered by Admin.')
  turn.press('\x03')
  expect((await agent.get('/messages?session=run')).body.items).toMatchObject([{ text: 'Push it' }])
})
