import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { Beckon } from '../../../client/beckon.ts'
import { type Block, loadSkill, runSkill } from '../../../client/skills.ts'
import { actionDigest } from '../../../core/proof/digest.ts'
import { selectBlocks } from '../../../core/skills/select.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'
import { connectMcp, mcpOverHttp, textOf } from '../../testing/mcp.ts'
import { decideNext, requestsOf } from '../../testing/pending.ts'

const EXAMPLE = 'examples/skills/ship-release'
const SHARED = process.env.BECKON_SHARED_DIR
const MINUTE = 60_000
const PLAN = { headline: 'Baskets', bump: 'minor' }
const push = (ref = 'v1') => ({ tool: 'shell', args: { command: `git push origin ${ref}` }, cwd: '/repo' })

let server: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  server = await startBeckon()
})
afterAll(() => server.close())
beforeEach(async () => {
  agent = await server.addAgent()
})

const blockOf = async (id, folder = EXAMPLE) => selectBlocks(await loadSkill(folder), { id })[0]
const post = (block, more = {}, from = agent) =>
  from.post('/interactions', { skill: { id: 'skill', version: '1' }, block, ...more })
const start = async (...given) => (await post(...given)).body.id
const decide = (id, verb, body = {}) => server.admin.post(`/requests/${id}/${verb}`, body)
const resultOf = async (id) => (await agent.get(`/interactions/${id}`)).body
const gate = async (action) => (await agent.post('/gate', { call_id: crypto.randomUUID(), ...action })).body.decision

describe.each([
  [EXAMPLE, 'publish', 'notes-review'],
  ...(SHARED
    ? [
        [`${SHARED}/cases/skills/human-interaction-demo`, 'final-confirm', 'phase-checkpoint'],
        [`${SHARED}/cases/skills/conductor`, 'phase-commit-confirm', 'spec-review'],
      ]
    : []),
])('the draft’s acceptance tests on %s', (folder, confirmId, reviewId) => {
  let confirm: Block
  let review: Block
  beforeAll(async () => {
    confirm = await blockOf(confirmId, folder)
    review = await blockOf(reviewId, folder)
  })

  test('1: a change of action, target or digest is not covered, and asks again', async () => {
    const id = await start(confirm, { action: push() })
    await decide(id, 'approve', { value: { [confirm.fields[0].id]: true } })
    const { confirmation_record: record, consent_receipt, authorized } = await resultOf(id)
    expect(authorized).toBe(true)
    expect(record).toMatchObject({
      ...confirm.confirmation_record,
      ...{ interaction_id: confirmId, skill_id: 'skill', skill_version: '1', decision: 'approve' },
      canonical_arguments_digest: actionDigest(push()),
      decision_ref: consent_receipt.id,
    })
    expect(Date.parse(record.expires_at) - Date.parse(record.decided_at)).toBe(30 * MINUTE)

    for (const change of [{ proposed_action: 'other' }, { target_resource: 'other' }]) {
      const changed = { ...confirm, confirmation_record: { ...confirm.confirmation_record, ...change } }
      expect((await post(changed, { action: push(), resume_tokens: [id] })).body.status).toBe('pending')
    }
    expect(await gate(push('v2'))).toBe('pending')
    expect(await gate({ ...push(), cwd: '/other' })).toBe('pending')
    expect(await gate(push())).toBe('allow')
    expect(await gate(push())).toBe('pending')
  })

  test('2: a skip is a deny and silence a timeout, and the skill stops', async () => {
    const [skipped, ignored] = [
      await start(confirm, { action: push() }),
      await start(confirm, { action: push(), timeout_ms: MINUTE }),
    ]
    await decide(skipped, 'deny')
    server.advance(2 * MINUTE)
    const stopped = {
      proceed: false,
      authorized: false,
      consent_receipt: null,
      sentence: expect.stringContaining('Stop the skill'),
    }
    expect(await resultOf(skipped)).toMatchObject({
      ...stopped,
      status: 'denied',
      confirmation_record: { decision: 'deny' },
    })
    expect(await resultOf(ignored)).toMatchObject({
      ...stopped,
      status: 'timeout',
      confirmation_record: { decision: 'timeout' },
    })
    expect(await gate(push())).toBe('pending')
  })

  test('3: an approval is stale once the state in its arguments, or the time, has moved on', async () => {
    const id = await start(confirm, { action: push('abc123:main') })
    await decide(id, 'approve')
    expect(await gate(push('def456:main'))).toBe('pending')
    server.advance(31 * MINUTE)
    expect(await resultOf(id)).toMatchObject({ status: 'approved', authorized: false, proceed: false })
    expect(await gate(push('abc123:main'))).toBe('pending')
  })

  test('4: a phase that ends without its required fields is incomplete, and the skill stops', async () => {
    const field = review.fields[0].id
    const incomplete = { status: 'incomplete', proceed: false, missing: [`${reviewId}.${field}`], resume: null }
    const [refused, declined] = [await start(review), await start(review)]
    expect((await decide(refused, 'answer', { value: {} })).body.errors).toMatchObject([{ path: `value.${field}` }])
    await decide(refused, 'answer', { value: { [field]: false } })
    await decide(declined, 'deny')
    expect(await resultOf(refused)).toMatchObject(incomplete)
    expect(await resultOf(declined)).toMatchObject(incomplete)
  })

  test('a phase’s yes authorises nothing', async () => {
    expect((await post(review, { action: push() })).status).toBe(422)
    const id = await start(review)
    expect((await decide(id, 'approve')).status).toBe(422)
    await decide(id, 'answer', { value: { [review.fields[0].id]: true } })
    expect(await resultOf(id)).toMatchObject({
      status: 'completed',
      proceed: true,
      authorized: false,
      confirmation_record: null,
    })
    expect((await agent.get('/grants')).body.items).toEqual([])
  })
})

test('an unticked confirmation, a wider grant or an edit is refused; a bare approval is a yes', async () => {
  const id = await start(await blockOf('publish'), { action: push(), session: 'run' })
  const bodies = [
    { value: {} },
    { value: { go: false } },
    { value: null },
    { grant: { lasts: 'session' } },
    { args: { command: 'ls' } },
  ]
  for (const body of bodies) expect((await decide(id, 'approve', body)).status).toBe(422)
  expect((await decide(id, 'answer', { value: { go: true } })).status).toBe(422)
  await decide(id, 'approve')
  expect(await resultOf(id)).toMatchObject({ authorized: true, values: { 'publish.go': true } })
})

test('a bare approval does not fill other required fields', async () => {
  const block = await blockOf('publish')
  const id = await start({
    ...block,
    fields: [...block.fields, { id: 'why', type: 'text', label: 'Why', required: true }],
  })
  expect((await decide(id, 'approve')).body.errors).toMatchObject([{ path: 'value.why' }])
})

test('with on-skip: continue the skill goes on unauthorised, even where silence approves other requests', async () => {
  agent = await server.addAgent({ policy: { on_timeout: 'by_urgency' } })
  const id = await start(await blockOf('announce'), { urgency: 'low', timeout_ms: 10 * MINUTE })
  server.advance(10 * MINUTE + 1000)
  await server.runJobs()
  expect(await resultOf(id)).toMatchObject({ status: 'timeout', proceed: true, authorized: false })
  expect((await agent.get('/grants')).body.items).toEqual([])
})

test('a resume token serves its own agent and block, for a day', async () => {
  const block = await blockOf('release-plan')
  const id = await start(block)
  await decide(id, 'answer', { value: PLAN })
  const { resume } = await resultOf(id)
  expect(resume).toMatchObject({ interaction_id: 'release-plan', collected_values: PLAN })
  const more = { resume_tokens: ['unknown', resume.resume_token] }
  expect(await start(block, more)).toBe(id)
  expect(await start(block)).not.toBe(id)
  expect(await start({ ...block, title: 'Changed' }, more)).not.toBe(id)
  expect(await start(block, more, await server.addAgent())).not.toBe(id)
  server.advance(24 * 60 * MINUTE)
  expect(await start(block, more)).not.toBe(id)
})

test('the client hands a file to the agent, and returns references and a sentence', async () => {
  const beckon = new Beckon({ url: server.url, key: agent.key })
  const resolveOptions = ({ content }) => Object.keys(JSON.parse(content).scripts)
  const run = runSkill(beckon, EXAMPLE, { trigger: 'before-start', resolveOptions })
  await decideNext(server.admin, agent, 'answer', {
    value: { ...PLAN, checks: ['typecheck'], emphasis: ['Speed', 'Fixes', 'New features'] },
  })
  const { values, sentence, proceed } = await run
  expect({ proceed, ...values }).toMatchObject({
    proceed: true,
    'release-plan.bump': 'minor',
    'release-plan.checks': ['typecheck'],
  })
  expect(sentence).toContain('(release-plan.emphasis) is "Speed", then "Fixes", then "New features"')
})

test('human_interact asks the model for options, then the person, and reads no file', async () => {
  const client = await connectMcp('modern', mcpOverHttp(server.url, agent.key))
  onTestFinished(() => client.close())
  await client.listTools()
  const use = (args, name = 'human_interact') => client.callTool({ name, arguments: args })
  expect(textOf(await use({ skill: EXAMPLE, id: 'publish' }))).toMatch(/cannot read your files/)

  const call = { skill: 'ship-release', yaml: JSON.stringify([await blockOf('release-plan')]), wait_seconds: 0 }
  const { status, option_tasks } = (await use(call)).structuredContent
  expect({ status, option_tasks }).toMatchObject({
    status: 'needs_options',
    option_tasks: [{ field: 'checks', path: 'package.json' }],
  })
  expect(option_tasks[0].content).toBeUndefined()
  expect(await requestsOf(agent)).toEqual([])
  expect(textOf(await use({ ...call, options: { bump: ['huge'] } }))).toMatch(/no such field/)

  const { request_id } = (await use({ ...call, options: { checks: ['e2e'] } })).structuredContent
  expect((await use({ ...call, options: { checks: ['e2e'] } })).structuredContent.request_id).toBe(request_id)
  await decide(request_id, 'answer', { value: { ...PLAN, checks: ['e2e'] } })
  const { interaction } = (await use({ request_id }, 'human_wait')).structuredContent
  expect(interaction).toMatchObject({ status: 'completed', values: { 'release-plan.checks': ['e2e'] } })
})
