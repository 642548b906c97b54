import { afterAll, beforeAll, expect, test } from 'vitest'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'

let beckon: TestBeckon
let agent: TestAgent
let topics = 0

beforeAll(async () => {
  beckon = await startBeckon()
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

const question = 'Which one?'
const options = [
  { value: 'eu', label: 'Frankfurt' },
  { value: { zone: 2 }, label: 'Virginia' },
]
const keep = async (topic, value) =>
  (await beckon.admin.post('/memories', { kind: 'fact', topic, question, value })).body
const ask = async (topic, form = {}) =>
  (await agent.post('/requests', { dimension: 'information', topic, question, ...form })).body
const read = async ({ id }) => (await agent.get(`/requests/${id}`)).body

test.each([
  ['frankfurt ', { options }, 'eu'],
  ['Virginia', { options }, { zone: 2 }],
  ['3', { schema: { type: 'integer' } }, 3],
  [3, {}, '3'],
  ['Yes', { schema: { type: 'boolean' } }, true],
  ['no', { options: ['Yes', 'No'] }, 'No'],
  ['["a"]', { schema: { type: 'array' } }, ['a']],
  [null, { schema: { type: 'null' } }, null],
])('a kept %j answers %j', async (kept, form, value) => {
  await keep(`t${++topics}`, kept)
  expect((await ask(`t${topics}`, form)).result).toMatchObject({ value, provenance: { source: 'memory' } })
})

test.each([
  ['3.5', { schema: { type: 'integer' } }],
  ['Seoul', { options }],
  ['Same', { options: [1, 2].map((value) => ({ value, label: 'Same' })) }],
])('a kept %j is said not to fit %j', async (kept, form) => {
  await keep(`t${++topics}`, kept)
  expect(await ask(`t${topics}`, form)).toMatchObject({
    status: 'pending',
    findings: { why: expect.stringContaining('does not fit') },
  })
})

test('keeping an answer settles the same questions that wait, and no others', async () => {
  const [first, twin] = [await ask('twins'), await ask('TWINS', { question: 'which  one?' })]
  const others = [
    await ask('other'),
    await ask('twins', { url: 'https://example.com' }),
    await ask('twins', { options }),
  ]
  const waiting = agent.get(`/requests/${twin.id}?wait=30`)
  await beckon.admin.post(`/requests/${first.id}/answer`, { value: 'Seoul', remember: true })
  expect((await waiting).body.result).toMatchObject({
    value: 'Seoul',
    provenance: { source: 'memory', actor_id: beckon.admin.id },
  })
  for (const other of others) expect((await read(other)).status).toBe('pending')
})

test('so does adding one, or mending one that did not fit', async () => {
  const [text, choice] = [await ask('late'), await ask('late', { options })]
  const { id } = await keep('late', 'Seoul')
  expect((await read(text)).status).toBe('answered')
  expect((await read(choice)).findings.why).toContain('does not fit')
  expect((await beckon.admin.patch(`/memories/${id}`, { value: 'Frankfurt' })).body.hits).toBe(2)
  const answered = await read(choice)
  expect([answered.result.value, answered.findings]).toEqual(['eu', {}])
})
