import { afterEach, beforeEach, expect, test } from 'vitest'
import { DAY_MS, DAY_SECONDS } from '../../../contract/common.ts'
import { presetsFor } from '../../../core/decisions/offered-terms.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

let beckon: TestBeckon
beforeEach(async () => {
  beckon = await startBeckon()
})
afterEach(() => beckon.close())

const apply = (change: object) => beckon.admin.patch('/policy', change)
const secondsOf = (grant: { created_at: string; expires_at: string }) =>
  (Date.parse(grant.expires_at) - Date.parse(grant.created_at)) / 1000

const secondsGranted = async ({ result }) =>
  secondsOf((await beckon.admin.get(`/grants/${result.authority_grants[0].id}`)).body)

test('a policy is applied whole or not at all, and applying it again changes nothing', async () => {
  const { admin, ctx } = beckon
  // A rule that is no longer accepted, as an earlier release could store it.
  await ctx.db.toolRule.create({
    data: { id: 'rul_0', tool: 'Bash(rm)', forbid: true, approvals: 1, createdAt: ctx.now() },
  })
  const { body: first } = await admin.get('/policy')
  const good = {
    tool_rules: [{ tool: 'z' }, ...first.tool_rules, { tool: 'a', forbid: true }],
    caps: { max_level: 'summary' },
  }
  const refused = await apply({ ...good, two_person_scopes: ['git.push', 'git push'] })
  expect(refused.body.errors).toMatchObject([{ path: 'two_person_scopes.1' }])
  expect((await admin.get('/policy')).body).toEqual(first)

  const { body: applied } = await apply(good)
  expect(applied.changes).toEqual([
    'Tool rule added: z (needs nothing)',
    'Tool rule added: a (forbidden)',
    'Highest level: Auto → Summary',
  ])
  expect((await admin.get('/policy')).body).toEqual(applied.policy)
  const [events, rules] = [await ctx.db.auditEvent.count(), (await admin.get('/tool-rules')).body]
  expect((await apply(applied.policy)).body.changes).toEqual([])
  expect([await ctx.db.auditEvent.count(), (await admin.get('/tool-rules')).body]).toEqual([events, rules])
  expect((await apply({ caps: {}, expected: { caps: first.caps } })).status).toBe(409)
})

test('a policy is no way round a required passkey', async () => {
  const { body } = await apply({ tool_rules: [{ tool: 'deploy', risk_level: 'high' }] })
  await beckon.ctx.db.team.updateMany({ data: { passkeyRequired: true } })
  for (const change of [{ tool_rules: [{ tool: 'deploy' }] }, { tool_rules: [] }, { trusted_servers: ['prod'] }])
    expect((await apply(change)).body.code).toBe('passkey_required')
  expect((await apply({ passkey_required: false })).status).toBe(422)
  expect((await apply(body.policy)).body).toMatchObject({ changes: [], policy: body.policy })
})

test('new agents start with the team’s policy, which a member cannot undo', async () => {
  const [earlier, member] = [await beckon.addAgent(), await beckon.addPerson('member')]
  await apply({ new_agents: { failure_limit: 1 } })
  expect((await member.post('/agents', { name: 'a' })).body.policy.failure_limit).toBe(1)
  expect((await member.post('/agents', { name: 'b', policy: { failure_limit: 3 } })).status).toBe(403)
  expect((await member.get(`/agents/${earlier.id}`)).body.policy.failure_limit).toBe(3)
})

test('with no policy, a member grants what is of high risk for 30 days at most', async () => {
  const member = await beckon.addPerson('member', ['*'])
  const agent = await beckon.addAgent({}, member)
  await beckon.admin.post('/tool-rules', { tool: 'deploy', risk_level: 'high' })
  const grant = (scope: string, days: number, by = member) =>
    by.post('/grants', { agent_id: agent.id, scopes: [scope], lasts: 'standing', ttl_seconds: days * DAY_SECONDS })
  expect((await grant('git.push', 31)).body.detail).toMatch(/at most 30 days/)
  expect((await grant('tool.call:deploy', 31)).status).toBe(422)
  for (const given of [
    grant('git.push', 30),
    grant('git.commit', 365),
    grant('git.*', 365),
    grant('git.push', 365, beckon.admin),
  ])
    expect((await given).status).toBe(201)

  const year = { lasts: 'session', ttl_seconds: 365 * DAY_SECONDS }
  const { body: asked } = await agent.post('/requests', {
    dimension: 'authority',
    question: 'Publish?',
    session: 'run',
    scopes: ['release.publish'],
    grant: year,
  })
  expect(presetsFor(asked).at(-1)?.terms.ttl_seconds).toBe(30 * DAY_SECONDS)
  expect((await member.post(`/requests/${asked.id}/approve`, { grant: year })).status).toBe(422)
  const { body: approved } = await member.post(`/requests/${asked.id}/approve`, {})
  expect(await secondsGranted(approved)).toBe(30 * DAY_SECONDS)
})

test('the longest grant holds for old grants, waiting cards, approvals, grants in advance and suggestions', async () => {
  const { admin } = beckon
  const agent = await beckon.addAgent()
  const { body: old } = await admin.post('/grants', {
    agent_id: agent.id,
    scopes: ['release.publish'],
    lasts: 'standing',
  })
  for (let round = 0; round < 3; round++) {
    const call = await gateShell(agent, 'git commit -m x')
    await admin.post(`/requests/${call.request_id}/approve`, {})
    await call.again()
    await call.report(true)
  }
  const push = await gateShell(agent, 'git push origin topic')
  const { body } = await apply({ caps: { longest_grant: { medium: 7200, high: 600 } } })
  expect(body.trimmed).toEqual(['Shortened to the longest time: 1 grant'])
  expect(secondsOf((await admin.get(`/grants/${old.id}`)).body)).toBeLessThan(660)
  expect((await admin.get('/insights/suggestions')).body.items).toMatchObject([
    { scopes: ['git.commit'], ttl_seconds: 7200 },
  ])

  const card = (await admin.get(`/requests/${push.request_id}`)).body
  expect(presetsFor(card).map(({ label }) => label)).toEqual(['Once', '10 minutes', 'This session'])
  const approve = (grant: object) => admin.post(`/requests/${push.request_id}/approve`, { grant })
  expect((await approve({ lasts: 'standing', ttl_seconds: 900 })).body.errors).toMatchObject([
    { path: 'grant.ttl_seconds' },
  ])
  expect(await secondsGranted((await approve({ lasts: 'session' })).body)).toBe(600)
  for (const lasts of ['once', 'session', 'standing']) {
    const terms = { agent_id: agent.id, scopes: ['git.commit', 'git.push'], session: 'run', lasts }
    expect(secondsOf((await admin.post('/grants', terms)).body)).toBe(600)
    expect((await admin.post('/grants', { ...terms, ttl_seconds: 601 })).status).toBe(422)
  }
})

test('the highest level holds for old agents, new ones, edits, restores and earned rises', async () => {
  const { admin } = beckon
  const high = await beckon.addAgent({ level: 'auto' })
  const failing = await beckon.addAgent({ level: 'auto', policy: { failure_limit: 1 } })
  await (await gateShell(failing, 'git commit -m x')).report(false, 'no')
  const racing = Array.from({ length: 4 }, () => beckon.addAgent())
  await apply({ caps: { max_level: 'summary' } })
  await Promise.all(racing)
  const rising = await beckon.addAgent({ max_level: 'auto', policy: { success_limit: 1 } })
  await admin.post('/grants', { agent_id: rising.id, scopes: ['git.commit'], lasts: 'standing' })
  await (await gateShell(rising, 'git commit -m x')).report(true)
  const [restore] = (await admin.get(`/requests?status=pending&agent_id=${failing.id}`)).body.items
  await admin.post(`/requests/${restore.id}/approve`, {})

  for (const { id } of [high, failing, rising]) expect((await admin.get(`/agents/${id}`)).body.level).toBe('summary')
  for (const agent of (await admin.get('/agents')).body.items) expect(agent.max_level).toBe('summary')
  expect((await admin.post('/agents', { name: 'a', level: 'auto' })).body.detail).toMatch(/caps every agent at Summary/)
  for (const change of [{ max_level: 'auto' }, { level: 'auto', max_level: 'auto' }])
    expect((await admin.patch(`/agents/${high.id}`, change)).status).toBe(422)
})

test('a dry run says which calls of 30 days would have gone differently, and writes nothing', async () => {
  const { admin, ctx } = beckon
  const [agent, trusted] = [
    await beckon.addAgent({ policy: { calls_per_minute: 1000 } }),
    await beckon.addAgent({ level: 'auto' }),
  ]
  await gateShell(agent, 'ls long-ago')
  beckon.advance(31 * DAY_MS)
  await admin.post('/grants', { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing' })
  beckon.advance(2 * 3_600_000)
  for (let round = 0; round < 201; round++) await gateShell(agent, 'ls')
  await gateShell(agent, 'make', { facts: { contained: true } })
  await gateShell(agent, 'git push origin topic')
  await gateShell(trusted, 'git commit -m x')
  const lookup = await gateShell(agent, '', { tool: 'lookup', args: { id: 1 } })
  await admin.post(`/requests/${lookup.request_id}/approve`, {})
  await lookup.again()

  const [policy, events] = [(await admin.get('/policy')).body, await ctx.db.auditEvent.count()]
  const replay = async (change: object) => {
    const { body } = await admin.post('/policy/dry-run', change)
    expect(body.calls).toBe(205)
    return body.differences.map(
      (each: Record<string, string>) => `${each.count} ${each.from} ${each.to} ${each.summary}`,
    )
  }
  const like = (pattern: RegExp) => expect.stringMatching(pattern)
  expect(await replay(policy)).toEqual([])
  expect(await replay({ tool_rules: [{ tool: 'lookup' }] })).toEqual([like(/^1 ask allow .*lookup/)])
  expect(await replay({ two_person_scopes: ['shell.exec'] })).toEqual([like(/^1 allow ask_two .*make/)])
  expect(await replay({ caps: { max_level: 'semi_auto' } })).toEqual([like(/^1 allow ask .*git commit/)])
  expect(await replay({ caps: { longest_grant: { high: 3600 } } })).toEqual([like(/^1 allow ask .*git push/)])
  expect(await replay({ tool_rules: [{ tool: 'sh*', forbid: true }] })).toContainEqual(like(/^201 allow deny .*ls/))
  expect([(await admin.get('/policy')).body, await ctx.db.auditEvent.count()]).toEqual([policy, events])
})
