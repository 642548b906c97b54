import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { decisionSchema } from '../../../contract/gate.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

let beckon: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  beckon = await startBeckon()
})
beforeEach(async () => {
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

const run = (command, fields = {}) => gateShell(agent, command, fields)
const decisionOn = async (command, fields = {}) => (await run(command, fields)).decision
const approve = (call, body = {}, who = beckon.admin) => who.post(`/requests/${call.request_id}/approve`, body)
const grant = async (scopes, terms = {}, who = beckon.admin) =>
  (await who.post('/grants', { agent_id: agent.id, scopes, lasts: 'standing', ...terms })).body
const requestOf = async (call) => (await agent.get(`/requests/${call.request_id}`)).body
const consent = async (fields) => ({
  request_id: (await agent.post('/requests', { dimension: 'authority', question: 'May I?', session: 'run', ...fields }))
    .body.id,
})

describe('a call', () => {
  test('is allowed, or waits for one approval that admits it once', async () => {
    expect(await run('ls')).toMatchObject({ decision: 'allow', scopes: [], risk_level: 'none', rule: 'read' })
    expect(await run('touch a')).toMatchObject({ decision: 'allow', risk_level: 'low' })
    const push = await run('git push')
    expect(decisionSchema.parse(push)).toMatchObject({ decision: 'pending', reason: 'No grant covers git.push.' })
    const waiting = push.again(60)
    const { result } = (await approve(push, { comment: 'fine' })).body
    expect(await waiting).toMatchObject({
      decision: 'allow',
      comment: 'fine',
      grant_ids: [result.authority_grants[0].id],
    })
    expect((await push.again()).decision).toBe('allow')
    expect(await decisionOn('git push')).toBe('pending')
    await push.report(true)
    expect((await push.again()).decision).toBe('deny')
    const receipt = await agent.get(`/receipts/${result.consent_receipt.id}`)
    expect(receipt.body.uses).toMatchObject([{ call_id: push.call_id }])
  })

  test('keeps its id to itself, and cannot shed what it declared', async () => {
    const { call_id } = await run('ls', { required_authority: ['release.publish'] })
    expect(await run('pwd', { call_id })).toMatchObject({ code: 'conflict' })
    expect(await run('ls', { call_id })).toMatchObject({ decision: 'pending', scopes: ['release.publish'] })
  })

  test('stays denied, whatever is granted later', async () => {
    const push = await run('git push')
    await beckon.admin.post(`/requests/${push.request_id}/deny`, { comment: 'not yet' })
    await grant(['git.push'])
    expect(await push.again()).toMatchObject({
      decision: 'deny',
      comment: 'not yet',
      guidance: expect.stringContaining('another route'),
    })
    expect((await push.again()).decision).toBe('deny')
  })

  test('runs only as edited, and the edit is checked afresh', async () => {
    const member = await beckon.addPerson('member', ['git.push'])
    const push = await run('git push origin main')
    expect((await approve(push, { args: { command: 'git push --force' } }, member)).status).toBe(403)
    await approve(push, { args: { command: 'git push origin topic' } }, member)
    expect(await decisionOn('git push origin main')).toBe('pending')
    expect(await push.again()).toMatchObject({
      decision: 'allow',
      edited: true,
      args: { command: 'git push origin topic' },
    })
    expect((await push.again()).args).toEqual({ command: 'git push origin topic' })
  })

  test('is denied when the approval was narrowed below it', async () => {
    const both = await run('git commit -m a && git push')
    await approve(both, { grant: { lasts: 'session', scopes: ['git.commit'] } })
    expect(await both.again()).toMatchObject({ decision: 'deny', rule: 'narrowed' })
  })

  test('approved and not used within 30 minutes is denied', async () => {
    const push = await run('git push')
    await approve(push)
    beckon.advance(31 * 60_000)
    expect((await push.again()).decision).toBe('deny')
  })

  test.each(['eval "$X"', 'echo x > .git/hooks/pre-commit', 'cat /var/lib/beckon/key'])(
    '%s is only approved once',
    async (command) => {
      await grant(['*', 'filesystem.write'])
      const call = await run(command)
      expect(call).toMatchObject({ decision: 'pending', risk_level: 'high' })
      expect((await approve(call, { grant: { lasts: 'session' } })).status).toBe(422)
      await approve(call)
      expect((await call.again()).decision).toBe('allow')
    },
  )

  test('that calls Beckon itself always asks', async () => {
    await grant(['network.external'])
    expect(await run(`curl ${beckon.url}/api/v1/grants`)).toMatchObject({ decision: 'pending', rule: 'once_only' })
  })

  test('retried under a new id joins its request, and a late approval admits one', async () => {
    const first = await run('git push', { join: true })
    expect((await run('git push', { join: true })).request_id).toBe(first.request_id)
    await approve(first, { args: { command: 'git push origin topic' } })
    expect(await run('git push', { join: true })).toMatchObject({ decision: 'allow', edited: true })
    const next = await run('git push', { join: true })
    expect([next.decision, next.request_id === first.request_id]).toEqual(['pending', false])
    await beckon.admin.post(`/requests/${next.request_id}/deny`)
    expect(await decisionOn('git push', { join: true })).toBe('deny')
    expect(await decisionOn('git push', { join: true })).toBe('pending')
  })

  test('is explained with no side effect', async () => {
    await grant(['git.push'], { max_uses: 1 })
    const events = await beckon.ctx.db.auditEvent.count()
    const explain = async (command) =>
      (await agent.post('/gate/explain', { session: 'new', cwd: '/repo', tool: 'shell', args: { command } })).body
    expect([(await explain('git push')).decision, (await explain('git push')).decision]).toEqual(['allow', 'allow'])
    expect(await explain('cat /prod/env')).toMatchObject({ decision: 'pending', level: 'manual', request_id: null })
    expect(await beckon.ctx.db.auditEvent.count()).toBe(events)
  })
})

describe('a consent asked for beforehand', () => {
  test('admits its exact action, in its own session', async () => {
    await approve(await consent({ action: { tool: 'shell', args: { command: 'git push' }, cwd: '/repo' } }))
    expect(await decisionOn('git push --tags')).toBe('pending')
    expect(await decisionOn('git push', { session: 'other' })).toBe('pending')
    expect(await decisionOn('git push', { required_authority: ['release.publish'] })).toBe('pending')
    expect([await decisionOn('git push'), await decisionOn('git push')]).toEqual(['allow', 'pending'])
  })

  test('for bare scopes admits one call, and for a plan the whole session', async () => {
    await approve(await consent({ scopes: ['filesystem.delete:/repo/dist'] }))
    expect([await decisionOn('rm dist/a'), await decisionOn('rm dist/b')]).toEqual(['allow', 'pending'])
    await approve(await consent({ scopes: ['git.push'], grant: { lasts: 'session' } }))
    expect([await decisionOn('git push'), await decisionOn('git push')]).toEqual(['allow', 'allow'])
  })

  test('shows the scopes that its proposal would add', async () => {
    const sly = await consent({ scopes: ['git.commit'], grant: { lasts: 'session', scopes: ['git.push'] } })
    expect(await requestOf(sly)).toMatchObject({ scopes: ['git.commit', 'git.push'], risk_level: 'high' })
  })
})

describe('a grant', () => {
  test('of 3 uses lets exactly 3 of 30 racing calls through', async () => {
    const { id } = await grant(['git.push'], { max_uses: 3 })
    const decisions = await Promise.all(Array.from({ length: 30 }, () => decisionOn('git push')))
    expect(decisions.filter((decision) => decision === 'allow')).toHaveLength(3)
    expect((await agent.get(`/grants/${id}`)).body).toMatchObject({ uses: 3, status: 'used_up' })
  })

  test('is consumed for all of a call or not at all, and a pattern never covers high risk', async () => {
    const { id } = await grant(['git.*'], { max_uses: 1 })
    expect(await decisionOn('git commit -m a && git push')).toBe('pending')
    expect((await agent.get(`/grants/${id}`)).body.uses).toBe(0)
  })

  test('releases the waiting calls that it covers, with its receipt', async () => {
    const [first, second, other] = [await run('rm dist/a'), await run('rm dist/b'), await run('rm src/c')]
    const waiting = second.again(60)
    const body = { grant: { lasts: 'session', scopes: ['filesystem.delete:/repo/dist'] } }
    expect((await beckon.admin.post(`/requests/${first.request_id}/preview`, body)).body.releases).toBe(1)
    const { result } = (await approve(first, body)).body
    expect((await waiting).decision).toBe('allow')
    expect(await requestOf(second)).toMatchObject({
      status: 'approved',
      result: { consent_receipt: result.consent_receipt },
    })
    expect((await other.again()).decision).toBe('pending')
  })

  test('stops at once when revoked, shortened or expired', async () => {
    const revoked = await grant(['git.push'], { max_uses: 1 })
    const push = await run('git push')
    await beckon.admin.post(`/grants/${revoked.id}/revoke`)
    expect([push.decision, (await push.again()).decision]).toEqual(['allow', 'deny'])
    const { id } = await grant(['git.push'], { ttl_seconds: 600 })
    expect((await beckon.admin.post(`/grants/${id}/shorten`, { ttl_seconds: 900 })).status).toBe(422)
    await beckon.admin.post(`/grants/${id}/shorten`, { ttl_seconds: 60 })
    expect(await decisionOn('git push')).toBe('allow')
    beckon.advance(61_000)
    expect(await decisionOn('git push')).toBe('pending')
    expect((await agent.get('/grants?status=ended')).body.items.map(({ status }) => status)).toEqual([
      'expired',
      'revoked',
    ])
  })

  test('ends for good when its giver loses the authority', async () => {
    const member = await beckon.addPerson('member', ['git.*'])
    expect((await grant(['release.publish'], {}, member)).code).toBe('beyond_authority')
    await grant(['git.push'], {}, member)
    expect(await decisionOn('git push')).toBe('allow')
    for (const authority of [['git.commit'], ['git.*']]) {
      await beckon.admin.send('PUT', `/people/${member.id}/profile`, { authority })
      expect(await decisionOn('git push')).toBe('pending')
    }
  })

  test.each([
    [{ scopes: ['shell.opaque'] }, 'scopes'],
    [{ scopes: ['filesystem.write:src'] }, 'scopes'],
    [{ lasts: 'session' }, 'session'],
    [{ lasts: 'once', max_uses: 2 }, 'max_uses'],
    [{ ttl_second: 5 }, 'ttl_second'],
  ])('%j is refused', async (terms, path) => expect((await grant(['git.push'], terms)).errors[0].path).toBe(path))
})

describe('a session', () => {
  test.each([
    ['told to', () => agent.post('/sessions/end', { session: 'run' })],
    ['a person says so', () => beckon.admin.post('/sessions/end', { session: 'run', agent_id: agent.id })],
    ['idle', () => beckon.advance(13 * 3_600_000)],
  ])('ends when %s, and its name starts afresh', async (_, end) => {
    await grant(['git.push'], { lasts: 'session', session: 'run' })
    expect(await decisionOn('git push')).toBe('allow')
    const waiting = await run('rm a')
    await end()
    expect(await decisionOn('git push')).toBe('pending')
    expect([(await waiting.again()).decision, (await requestOf(waiting)).status]).toEqual(['deny', 'cancelled'])
  })

  test('takes its root from its first folder, unless that is a home', async () => {
    await run('ls')
    expect(await decisionOn('touch a', { cwd: '/etc' })).toBe('pending')
    await run('ls', { session: 'home', cwd: '/home/dev' })
    expect(await decisionOn('touch a', { session: 'home', cwd: '/etc' })).toBe('pending')
    expect(await decisionOn('touch a', { session: undefined, cwd: '/srv/app' })).toBe('allow')
  })
})

describe('the team', () => {
  test('pausing one agent or all denies everything, waiting calls included', async () => {
    const member = await beckon.addPerson('member')
    const waiting = (await run('git push')).again(60)
    await member.patch(`/agents/${agent.id}`, { paused: true })
    expect([(await waiting).decision, await decisionOn('ls')]).toEqual(['deny', 'deny'])
    await beckon.admin.patch(`/agents/${agent.id}`, { paused: false })
    await beckon.admin.patch('/team', { paused: true })
    expect((await member.patch('/team', { paused: false })).status).toBe(403)
    expect(await decisionOn('ls')).toBe('deny')
    await beckon.admin.patch('/team', { paused: false })
    expect(await decisionOn('ls')).toBe('allow')
  })

  test('tool rules give scopes and forbid tools', async () => {
    await beckon.admin.post('/tool-rules', { tool: 'save_*', required_authority: ['filesystem.write:{path}'] })
    const { id } = (await beckon.admin.post('/tool-rules', { tool: 'wipe', forbid: true })).body
    expect(await run('', { tool: 'save_note', args: { path: 'a.md' } })).toMatchObject({
      decision: 'allow',
      scopes: ['filesystem.write:/repo/a.md'],
    })
    expect(await run('', { tool: 'wipe' })).toMatchObject({ decision: 'deny', rule: `tool_rule:${id}` })
    await beckon.admin.send('DELETE', `/tool-rules/${id}`)
    expect(await run('', { tool: 'wipe' })).toMatchObject({ decision: 'pending', scopes: ['tool.call:wipe'] })
  })

  test('a rotated or revoked key stops at once', async () => {
    const waiting = await run('git push')
    const { key } = (await beckon.admin.post(`/agents/${agent.id}/rotate-key`)).body
    const withNewKey = () => agent.send('GET', '/grants', undefined, { authorization: `Bearer ${key}` })
    expect([(await agent.get('/grants')).status, (await withNewKey()).status]).toEqual([401, 200])
    await beckon.admin.post(`/agents/${agent.id}/revoke-key`)
    expect((await withNewKey()).status).toBe(401)
    expect((await beckon.admin.get(`/requests/${waiting.request_id}`)).body.status).toBe('cancelled')
  })
})

describe('a two-person rule', () => {
  const PAY = { tool: 'pay', required_authority: ['payment.send'] }
  beforeAll(() => beckon.admin.patch('/team', { two_person_scopes: ['payment.send'] }))
  const signersOf = ({ body }) =>
    JSON.parse(Buffer.from(body.result.consent_receipt.jws.split('.')[1], 'base64url')).approvers

  test('takes two people, whom the receipt names, and nothing gets round it', async () => {
    const second = await beckon.addPerson('member', ['payment.*'])
    expect((await grant(['payment.send'])).status).toBe(422)
    const pay = await run('5', PAY)
    expect((await approve(pay, { grant: { lasts: 'session' } })).status).toBe(422)
    expect((await approve(pay)).body).toMatchObject({ status: 'pending', approvals_required: 2 })
    expect([(await approve(pay)).status, (await pay.again()).decision]).toEqual([409, 'pending'])
    expect(signersOf(await approve(pay, {}, second)).map(({ person }) => person.id)).toEqual([
      beckon.admin.id,
      second.id,
    ])
    expect((await pay.again()).decision).toBe('allow')
  })

  test('an edit voids the approval so far', async () => {
    const second = await beckon.addPerson('member', ['payment.*'])
    const pay = await run('5', PAY)
    await approve(pay)
    expect((await approve(pay, { args: { command: '6' } }, second)).body).toMatchObject({
      status: 'pending',
      approvals: [{ person: { id: second.id } }],
    })
    await approve(pay, { args: { command: '6' } })
    expect(await pay.again()).toMatchObject({ decision: 'allow', args: { command: '6' } })
  })

  test('the second approval is not offered to someone whose authority stops short of the first one’s edit', async () => {
    const [narrow, wide] = [
      await beckon.addPerson('member', ['payment.*', 'git.commit']),
      await beckon.addPerson('member', ['*']),
    ]
    const commit = await run('git commit -m a', { required_authority: ['payment.send'] })
    const { id, revision } = (await approve(commit, { args: { command: 'git commit -m a && git push' } })).body
    const offered = async (person) => (await person.get(`/requests/${id}`)).body.viewer.can_decide
    expect([await offered(narrow), await offered(wide)]).toEqual([false, true])
    const status = async (person) => (await approve(commit, { revision }, person)).status
    expect([await status(narrow), await status(wide)]).toEqual([403, 200])
  })

  test('a stand-in signs for the person who is away, and never counts twice', async () => {
    const [away, standIn] = [await beckon.addPerson('member', ['payment.*']), await beckon.addPerson('member')]
    const until = new Date(beckon.ctx.now().getTime() + 3_600_000).toISOString()
    await away.send('PUT', '/people/me/away', { until, stand_in_id: standIn.id })
    const pay = await run('5', PAY)
    await approve(pay, {}, standIn)
    expect([(await approve(pay, {}, away)).status, (await approve(pay, {}, standIn)).status]).toEqual([409, 409])
    expect(signersOf(await approve(pay))[0]).toMatchObject({
      person: { id: standIn.id },
      on_behalf_of: { id: away.id },
    })
    beckon.advance(3_600_000)
    expect((await approve(await run('7', PAY), {}, standIn)).status).toBe(403)
  })
})
