import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { CONNECTED_AGENT } from '../../../contract/agents.ts'
import { denyRequest } from '../../../contract/request-operations.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { settleOverdue } from '../asking/expire.ts'

let beckon: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const start = async (settings = {}, owner = beckon.admin) => {
  agent = await beckon.addAgent(settings, owner)
}
const run = (command, fields = {}) => gateShell(agent, command, fields)
const state = async () => (await beckon.admin.get(`/agents/${agent.id}`)).body
const pending = async (kind) =>
  (await agent.get('/requests?status=pending')).body.items.filter((item) => item.kind === kind)
const decide = (id, verb) => beckon.admin.post(`/requests/${id}/${verb}`)
const grant = (scopes, lasts = 'standing') => beckon.admin.post('/grants', { agent_id: agent.id, scopes, lasts })
const repeat = async (times, action) => {
  for (let n = 0; n < times; n++) await action(n)
}

describe('levels', () => {
  test.each([
    ['manual', 'pending pending pending pending'],
    ['semi_auto', 'allow allow pending pending'],
    ['summary', 'allow allow allow pending'],
    ['auto', 'allow allow allow pending'],
  ])('%s gives: %s', async (level, expected) => {
    await start({ level })
    const decisions = []
    for (const command of ['ls', 'touch a', 'make', 'git push']) decisions.push((await run(command)).decision)
    expect(decisions.join(' ')).toBe(expected)
  })

  test('manual suspends standing grants, but not one for once', async () => {
    await start({ level: 'manual' })
    await grant(['git.push'])
    const push = await run('git push')
    await grant(['git.push'], 'once')
    expect([push.decision, (await push.again()).decision]).toEqual(['pending', 'allow'])
  })

  test('no level allows what the owner could not grant', async () => {
    await start({ level: 'auto' }, await beckon.addPerson('member', ['git.commit']))
    expect([(await run('git commit')).decision, (await run('make')).decision]).toEqual(['allow', 'pending'])
  })
})

describe('triggers', () => {
  test('failures in a row ask once, with the errors, and approval restores the level', async () => {
    await start({ level: 'auto' })
    const fail = async (n) => (await run('make test')).report(false, `red ${n}`)
    await repeat(2, fail)
    await (await run('touch fix')).report(true)
    await (await run('grep x y')).report(false)
    await repeat(2, fail)
    expect((await state()).level).toBe('auto')
    const calls = [await run('make test'), await run('make test')]
    await Promise.all([...calls, ...calls].map((call) => call.report(false, 'last')))
    const [restore, ...others] = await pending('restore')
    expect([(await state()).level, others]).toEqual(['manual', []])
    expect(restore).toMatchObject({ reason: 'repeated_failures', recent_errors: ['red 0', 'red 1', 'last'] })
    expect((await agent.post(`/requests/${restore.id}/cancel`)).status).toBe(403)
    expect((await decide(restore.id, 'approve')).body.result.authority_grants).toEqual([])
    expect(await state()).toMatchObject({ level: 'auto', pinned: true })
  })

  test('a success that is reported late counts in the order of the calls', async () => {
    const fail = async () => (await run('make test')).report(false, 'red')
    await start({ level: 'auto' })
    const early = await run('touch fix')
    await repeat(2, fail)
    await early.report(true)
    await fail()
    expect((await state()).level).toBe('manual')

    await start({ level: 'auto' })
    await repeat(2, fail)
    const [fix, next] = [await run('touch fix'), await run('make test')]
    const failed = next.report(false, 'red')
    await sleep(50)
    await Promise.all([failed, fix.report(true)])
    await fail()
    expect((await state()).level).toBe('auto')
    await fail()
    expect((await state()).level).toBe('manual')
  })

  test('a task’s failure counts, once', async () => {
    await start()
    for (const task_id of ['a', 'a', 'b']) await agent.post('/outcomes', { task_id, ok: false })
    expect((await state()).level).toBe('semi_auto')
    expect((await agent.post('/outcomes', { task_id: 'c', ok: false })).body.level).toBe('manual')
  })

  test.each([
    [{}, 'auto'],
    [{ max_level: 'summary' }, 'summary'],
    [{ pinned: true }, 'semi_auto'],
  ])('successes with %j lead to %s', async (settings, level) => {
    await start({ ...settings, policy: { success_limit: 3 } })
    await grant(['shell.exec'])
    await repeat(3, async () => (await run('ls')).report(true))
    await repeat(2, async () => (await run('make')).report(true))
    expect((await state()).level).toBe('semi_auto')
    await (await run('make')).report(true)
    expect((await state()).level).toBe(level)
  })

  test('a sensitive path stops that very call, which a restore does not release', async () => {
    await start()
    const read = await run('cat prod/secrets.env')
    expect([read.decision, await state()]).toMatchObject(['pending', { level: 'manual', pinned: true }])
    await decide((await pending('restore'))[0].id, 'approve')
    expect([(await read.again()).decision, await state()]).toMatchObject([
      'pending',
      { level: 'semi_auto', pinned: false },
    ])
    await decide(read.request_id, 'approve')
    expect((await read.again()).decision).toBe('allow')
  })

  test('low confidence asks despite a grant, and very low confidence stops the agent', async () => {
    await start({ level: 'auto' })
    await grant(['git.push'])
    expect((await run('ls', { confidence: 0.6 })).decision).toBe('allow')
    expect((await run('git push', { confidence: 0.7 })).decision).toBe('allow')
    expect((await run('git push', { confidence: 0.6 })).decision).toBe('pending')
    expect((await pending('call'))[0].reason).toBe('low_confidence')
    expect(await run('ls', { confidence: 0.4 })).toMatchObject({ decision: 'deny', level: 'manual' })
    await start()
    await agent.post('/requests', { dimension: 'authority', question: '?', scopes: ['git.push'], confidence: 0.1 })
    expect(await state()).toMatchObject({ level: 'manual', pinned: true })
  })

  test('a burst tightens one level, at most once a minute', async () => {
    await start({ level: 'auto', policy: { calls_per_minute: 5 } })
    await Promise.all(Array.from({ length: 20 }, () => run('ls')))
    expect([(await state()).level, (await pending('restore')).length]).toEqual(['summary', 1])
    beckon.advance(61_000)
    await repeat(5, () => run('ls'))
    expect([(await state()).level, (await pending('restore')).length]).toEqual(['semi_auto', 1])
    await start({ policy: { calls_per_minute: 5, count_reads: false } })
    await repeat(6, () => run('ls'))
    expect((await state()).level).toBe('semi_auto')
  })
})

describe('a connected agent', () => {
  const levelIn = async (session) => (await run('ls', { session })).level
  const contained = { facts: { contained: true } }

  test('earns nothing above its cap', async () => {
    await start({ ...CONNECTED_AGENT, policy: { ...CONNECTED_AGENT.policy, success_limit: 2 } })
    await grant(['shell.exec'])
    await repeat(3, async () => (await run('make')).report(true))
    expect(await state()).toMatchObject({ level: 'semi_auto', unseen_rise: null })
  })

  test('is tightened only in the session that caused it, and each session has its own offer', async () => {
    await start(CONNECTED_AGENT)
    for (const session of ['a', 'b']) await run('cat prod/x', { session })
    expect([await levelIn('a'), await levelIn('c'), (await state()).level]).toEqual([
      'manual',
      'semi_auto',
      'semi_auto',
    ])
    const { request_id } = await run('make', { session: 'a' })
    expect((await beckon.admin.post(`/requests/${request_id}/preview`, {})).body.suspended).toBe(true)
    await decide((await pending('restore')).find(({ session }) => session === 'a').id, 'approve')
    expect([await levelIn('a'), await levelIn('b')]).toEqual(['semi_auto', 'manual'])
    expect((await state()).tightened_sessions).toEqual([{ name: 'b', level: 'manual', pinned: true }])
    await beckon.admin.post(`/agents/${agent.id}/restore-session`, { session: 'b' })
    expect([await levelIn('b'), await pending('restore')]).toEqual(['semi_auto', []])
  })

  test('fails by repeating a failing call, at any risk, unless it edits in between', async () => {
    await start(CONNECTED_AGENT)
    const fail = async (command) => (await run(command, contained)).report(false, 'red')
    await repeat(5, async (n) => {
      await fail('npm test')
      await (await run(`touch fix${n}`)).report(true)
    })
    await repeat(5, (n) => fail(`grep x file${n}`))
    expect(await levelIn('run')).toBe('semi_auto')
    await repeat(4, () => fail('cat missing'))
    expect([await levelIn('run'), await levelIn('other')]).toEqual(['manual', 'semi_auto'])
  })
})

test('the owner is told of a rise that was not their own doing, until they have seen it', async () => {
  const owner = await beckon.addPerson('member', ['shell.exec'])
  await start({}, owner)
  await beckon.admin.patch(`/agents/${agent.id}`, { policy: { success_limit: 1 } })
  await grant(['shell.exec'])
  await (await run('make')).report(true)
  expect((await owner.get('/level-rises')).body.items[0].rise).toMatch(/rose from Semi-auto to Auto/)
  expect((await beckon.admin.post(`/agents/${agent.id}/dismiss-rise`)).status).toBe(403)
  expect((await owner.post(`/agents/${agent.id}/dismiss-rise`)).body.unseen_rise).toBeNull()
  for (const level of ['manual', 'auto']) await owner.patch(`/agents/${agent.id}`, { level })
  expect(await state()).toMatchObject({ level: 'auto', unseen_rise: null })
})

describe('a summary', () => {
  test('comes before a high-risk step, which its denial stops', async () => {
    await start({ level: 'summary' })
    await grant(['git.push'])
    await run('make')
    const first = await run('git push')
    expect(await pending('summary')).toMatchObject([
      { id: first.request_id, findings: { steps: [{ summary: 'Run make' }] } },
    ])
    await decide(first.request_id, 'approve')
    expect((await first.again()).decision).toBe('allow')
    await run('make')
    const second = await run('git push')
    await decide(second.request_id, 'deny')
    expect(await second.again()).toMatchObject({ decision: 'deny', level: 'semi_auto' })
  })

  test('comes after 25 steps, which earn nothing until reviewed', async () => {
    await start({ level: 'summary', pinned: false })
    await repeat(25, async () => (await run('make')).report(true))
    const next = await run('make')
    expect(next).toMatchObject({ decision: 'pending', level: 'summary', request_id: (await pending('summary'))[0].id })
    await decide(next.request_id, 'approve')
    expect((await next.again()).decision).toBe('allow')
  })

  test('comes at the session’s end, and its expiry costs the level with no sweep', async () => {
    await start({ level: 'summary' })
    await run('make')
    await agent.post('/sessions/end', { session: 'run' })
    expect(await pending('summary')).toHaveLength(1)
    beckon.advance(25 * 3_600_000)
    expect(await run('make')).toMatchObject({ decision: 'pending', level: 'semi_auto' })
  })
})

describe('silence', () => {
  const WAIT = { timeout_ms: 300_000 }
  const policy = { on_timeout: 'by_urgency' }
  const statusOf = async (call) => (await agent.get(`/requests/${call.request_id}`)).body

  /** Runs the timer as a server that is awake does, from just before the deadline. */
  async function watchDeadline() {
    beckon.advance(295_000)
    for (let step = 0; step < 32; step++) {
      await settleOverdue(beckon.ctx)
      beckon.advance(250)
    }
  }

  test('approves by the timer alone, once, with no receipt', async () => {
    await start({ policy })
    const make = await run('make', WAIT)
    expect(await statusOf(make)).toMatchObject({ status: 'pending', on_timeout: 'approve' })
    await watchDeadline()
    expect((await statusOf(make)).result).toMatchObject({
      approved: true,
      consent_receipt: null,
      provenance: { source: 'timeout', actor_id: null },
    })
    expect([(await make.again()).rule, (await run('make')).decision]).toEqual(['timeout', 'pending'])
  })

  test.each([
    ['by default', {}, 'make', WAIT],
    ['high urgency', { policy }, 'make', { ...WAIT, urgency: 'high' }],
    ['high risk', { policy }, 'git push', { ...WAIT, urgency: 'low' }],
    ['a short wait', { policy }, 'make', { timeout_ms: 299_000 }],
    ['low confidence', { policy }, 'make', { ...WAIT, confidence: 0.6 }],
    ['on manual', { policy, level: 'manual' }, 'make', WAIT],
  ])('never approves: %s', async (_, settings, command, fields) => {
    await start(settings)
    const call = await run(command, fields)
    await watchDeadline()
    expect(await statusOf(call)).toMatchObject({ status: 'expired', on_timeout: 'expire' })
  })

  test('never approves by a read, nor a deadline that passed while Beckon was down or frozen', async () => {
    await start({ policy })
    const make = await run('make', WAIT)
    beckon.advance(299_000)
    await settleOverdue(beckon.ctx)
    beckon.advance(3000)
    expect([(await statusOf(make)).status, (await make.again()).decision]).toEqual(['pending', 'pending'])
    await settleOverdue(beckon.ctx)
    expect((await statusOf(make)).status).toBe('expired')
  })

  test('waits for a denial that arrives just after the deadline', async () => {
    await start({ policy })
    const make = await run('make', WAIT)
    beckon.advance(299_500)
    await settleOverdue(beckon.ctx)
    beckon.advance(600)
    await settleOverdue(beckon.ctx)
    expect((await beckon.admin.post(`/requests/${make.request_id}/deny`)).body.status).toBe('denied')
  })

  test('never approves while a decision is under way', async () => {
    await start({ policy })
    const make = await run('make', WAIT)
    await beckon.ctx.silenceCheck.whileDeciding([make.request_id], watchDeadline)
    expect((await statusOf(make)).status).toBe('expired')
  })

  test('never approves after a denial that was dropped for being late', async () => {
    await start({ policy })
    const make = await run('make', WAIT)
    const late = { params: { id: make.request_id }, body: {}, headers: { 'Beckon-Deadline': '2020-01-01T00:00:00Z' } }
    await expect(beckon.admin.call(denyRequest, late)).rejects.toMatchObject({ status: 409 })
    expect(await statusOf(make)).toMatchObject({ status: 'pending', on_timeout: 'expire' })
    await watchDeadline()
    expect((await statusOf(make)).status).toBe('expired')
  })
})

test('the level that an admin creates an agent with restricts no later owner, and the cap does', async () => {
  await start({ level: 'semi_auto', max_level: 'summary' })
  const owner = await beckon.addPerson('member')
  await beckon.admin.patch(`/agents/${agent.id}`, { owner_id: owner.id })
  expect((await owner.patch(`/agents/${agent.id}`, { level: 'summary', pinned: false })).status).toBe(200)
  expect((await owner.patch(`/agents/${agent.id}`, { max_level: 'auto' })).status).toBe(403)
})

test('an edit that brings in a sensitive path tightens as the call would have', async () => {
  await start()
  const call = await gateShell(agent, 'rm a')
  await beckon.admin.post(`/requests/${call.request_id}/approve`, { args: { command: 'rm /prod/a' } })
  expect(await call.again()).toMatchObject({ decision: 'allow', edited: true, level: 'manual' })
  expect(await state()).toMatchObject({ level: 'manual', pinned: true })
})

test('members tighten, the owner loosens, and only an admin undoes an admin', async () => {
  const [owner, member] = [await beckon.addPerson('member'), await beckon.addPerson('member')]
  await start({}, owner)
  const steps = [
    [member, { level: 'auto' }, 403],
    [member, { level: 'manual', paused: true }, 200],
    [member, { paused: false }, 403],
    [member, { policy: { count_reads: false } }, 403],
    [owner, { level: 'auto', paused: false, policy: { count_reads: false } }, 200],
    [owner, { policy: { failure_limit: 99 } }, 403],
    [beckon.admin, { max_level: 'summary', paused: true, policy: { failure_limit: 9 } }, 200],
    [owner, { max_level: 'auto' }, 403],
    [owner, { paused: false }, 403],
    [beckon.admin, { level: 'manual' }, 200],
    [owner, { level: 'semi_auto' }, 403],
    [owner, { pinned: false }, 403],
    [beckon.admin, { level: 'auto' }, 422],
  ]
  for (const [who, change, status] of steps)
    expect([change, (await who.patch(`/agents/${agent.id}`, change)).status]).toEqual([change, status])
  expect(await state()).toMatchObject({
    level: 'manual',
    pinned: true,
    policy: { count_reads: false, failure_limit: 9 },
  })
  expect((await member.post('/agents', { name: 'a', policy: { sensitive_paths: [] } })).status).toBe(403)
})
