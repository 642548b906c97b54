import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startBeckon, type TestBeckon } from '../testing/beckon.ts'
import { gateShell } from '../testing/gate.ts'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const post = async (path: string, body: object) => (await beckon.admin.post(path, body)).body
const addRule = (rule: object) => beckon.admin.post('/tool-rules', rule)
const dropRule = (id: string) => beckon.admin.send('DELETE', `/tool-rules/${id}`)

describe('an edit that names what it read', () => {
  const person = async (suffix = '') => `/people/${(await beckon.addPerson('member', ['git.push'])).id}${suffix}`
  const until = new Date(Date.now() + 86_400_000).toISOString()
  // The method, the path, what was read, and an edit for each number.
  const cases: [string, string, () => Promise<string>, object, (n: number) => object][] = [
    ['a profile', 'PUT', () => person('/profile'), { authority: ['git.push'] }, (n) => ({ authority: [`own.s${n}`] })],
    ['a name', 'PATCH', () => person(), { role: 'member' }, (n) => ({ role: 'auditor', name: `n${n}` })],
    ['an absence', 'PUT', () => person('/away'), { away: null }, () => ({ until, stand_in_id: beckon.admin.id })],
    [
      'the team’s rules',
      'PATCH',
      async () => '/team',
      { trusted_servers: [] },
      (n) => ({ trusted_servers: [`s${n}`] }),
    ],
    [
      'notifications',
      'PUT',
      async () => '/notifications',
      { next_after_seconds: 300 },
      (n) => ({ next_after_seconds: n }),
    ],
    [
      'an agent',
      'PATCH',
      async () => `/agents/${(await beckon.addAgent()).id}`,
      { name: 'test agent' },
      (n) => ({ name: `a${n}` }),
    ],
    [
      'a kept answer',
      'PATCH',
      async () => `/memories/${(await post('/memories', { kind: 'fact', topic: 't', value: { a: 0, b: 0 } })).id}`,
      { value: { b: 0, a: 0 } },
      (value) => ({ value }),
    ],
    [
      'a tool rule',
      'PUT',
      async () => `/tool-rules/${(await post('/tool-rules', { tool: 'x' })).id}`,
      { tool: 'x' },
      (n) => ({ tool: `x${n}` }),
    ],
    [
      'a channel',
      'PATCH',
      async () =>
        `/channels/${(await post('/channels', { kind: 'webhook', url: `${beckon.url}/hook`, name: 'c', events: ['key.rotated'] })).id}`,
      { name: 'c' },
      (n) => ({ name: `c${n}` }),
    ],
  ]
  test.each(cases)('of %s has one winner in a race', async (_name, method, locate, expected, edit) => {
    const path = await locate()
    const replies = await Promise.all([1, 2, 3].map((n) => beckon.admin.send(method, path, { ...edit(n), expected })))
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409])
    const [field] = Object.keys(expected)
    expect(replies.find(({ status }) => status === 409)?.body.errors).toMatchObject([{ path: `expected.${field}` }])
    expect((await beckon.admin.send(method, path, { ...edit(4), expected: { misspelt: 1 } })).status).toBe(422)
    expect((await beckon.admin.send(method, path, edit(5))).status).toBe(200)
  })
})

describe('a tool rule', () => {
  test('on a runner’s own name holds for that tool alone, and is explained so', async () => {
    const agent = await beckon.addAgent()
    const { id } = (await addRule({ tool: 'Bash', forbid: true })).body
    const denied = { decision: 'deny', rule: `tool_rule:${id}` }
    const explain = (tool: string, args: object) => post(`/agents/${agent.id}/explain`, { tool, args, cwd: '/repo' })
    expect(await gateShell(agent, 'ls', { runner_tool: 'Bash' })).toMatchObject(denied)
    expect(await explain('Bash', { command: 'ls' })).toMatchObject(denied)
    expect(await gateShell(agent, 'ls', { runner_tool: 'Shell' })).toMatchObject({ decision: 'allow' })
    expect(await explain('Shell', { command: 'ls' })).toMatchObject({ decision: 'allow' })
    expect(await explain('Edit', { file_path: 'a.ts' })).toMatchObject({ scopes: ['filesystem.write:/repo/a.ts'] })
    await dropRule(id)
  })

  test('on a runner’s own name still needs two people at the approval, and lowers nothing', async () => {
    const agent = await beckon.addAgent()
    const rules = [await addRule({ tool: 'Bash', approvals: 2 }), await addRule({ tool: 'Glob' })]
    const call = await gateShell(agent, 'git push', { runner_tool: 'Bash', confidence: 0.6 })
    expect(call.reason).toBe('Confidence 0.6 is below 0.7. Two people must approve it.')
    await post(`/requests/${call.request_id}/approve`, {})
    expect((await call.again()).decision).toBe('pending')
    expect((await gateShell(agent, '', { tool: 'pay', runner_tool: 'Glob' })).scopes).toEqual(['tool.call:pay'])
    for (const { body } of rules) await dropRule(body.id)
  })

  test.each(['git push', 'Bash(git push:*)', 'Edit|Write', '^mcp__.*$', 'Agent', 'TodoWrite'])(
    'on %s is refused, and one that was stored is not shown as holding',
    async (tool) => {
      const agent = await beckon.addAgent()
      const { status, body } = await addRule({ tool, forbid: true })
      expect([status, body.errors[0].path]).toEqual([422, 'tool'])
      const { id } = (await addRule({ tool: 'stored', forbid: true })).body
      await beckon.ctx.db.toolRule.update({ where: { id }, data: { tool } })
      expect((await beckon.admin.get('/tool-rules')).body.items[0]).toMatchObject({
        id,
        problem: body.errors[0].message,
      })
      expect((await beckon.admin.post(`/agents/${agent.id}/explain`, { tool })).status).toBe(422)
      await dropRule(id)
    },
  )
})

describe('a grant', () => {
  const grant = (agent: { id: string }, terms: object, query = '') =>
    post(`/grants${query}`, { agent_id: agent.id, lasts: 'standing', scopes: ['git.push'], ...terms })
  const read = async (id: string) => (await beckon.admin.get(`/grants/${id}`)).body

  test('says when it was used up, and cannot be shortened to fewer uses than it has had', async () => {
    const agent = await beckon.addAgent()
    const { id } = await grant(agent, { max_uses: 3 })
    for (const _ of [1, 2]) await gateShell(agent, 'git push')
    expect((await post(`/grants/${id}/shorten`, { max_uses: 1 })).detail).toContain('used 2 times')
    await gateShell(agent, 'git push')
    const uses = (await beckon.admin.get(`/grants/${id}/uses`)).body.items.map(({ at }: { at: string }) => at)
    expect(await read(id)).toMatchObject({ status: 'used_up', ended_at: uses.sort().at(-1) })
  })

  test('says what its pattern leaves out, and that it is suspended while two people are needed', async () => {
    const agent = await beckon.addAgent()
    expect((await grant(agent, { scopes: ['git.*'] })).exceptions).toEqual([
      expect.stringContaining('git.push or git.destructive'),
    ])
    expect((await grant(agent, { scopes: ['git.*', 'git.push', 'git.destructive'] })).exceptions).toBeUndefined()
    const [push, tool] = [await grant(agent, {}), await grant(agent, { scopes: ['tool.call:pay'] })]
    await beckon.admin.patch('/team', { two_person_scopes: ['git.push'] })
    const rule = (await addRule({ tool: 'pa*', approvals: 2 })).body
    for (const { id } of [push, tool]) expect(await read(id)).toMatchObject({ status: 'active', suspended: true })
    expect((await agent.get('/context')).body.prompt).toContain('Two people must approve each use')
    await beckon.admin.patch('/team', { two_person_scopes: [] })
    await dropRule(rule.id)
    expect(await read(push.id)).toEqual(push)
  })

  test('sent twice with join is made once, unless the terms differ or the first has ended', async () => {
    const agent = await beckon.addAgent()
    const join = (terms = {}) => grant(agent, terms, '?join=true')
    const [first, second] = await Promise.all([join(), join()])
    expect(first.id).toMatch(/^grt_/)
    expect(second.id).toBe(first.id)
    expect((await join({ ttl_seconds: 60 })).id).not.toBe(first.id)
    await post(`/grants/${first.id}/revoke`, {})
    expect(await join()).toMatchObject({ status: 'active' })
  })

  test('is refused in plain words', async () => {
    const { errors } = await grant({ id: 'x' }, { ttl_seconds: 4e7, max_uses: 1.5, lasts: 'ever', scopes: [] })
    expect(errors.map(({ message }: { message: string }) => message).sort()).toEqual([
      'Must be a whole number.',
      'Must be at most 365 days.',
      'Must be once, session or standing.',
      'Must have at least 1 item.',
    ])
  })
})

describe('what an admin set', () => {
  test('by pinning a fallen agent withdraws the offer to restore it, and binds its owner', async () => {
    const owner = await beckon.addPerson('member', ['*'])
    const agent = await beckon.addAgent({ level: 'auto', pinned: false }, owner)
    for (const _ of [1, 2, 3]) await (await gateShell(agent, 'npm test')).report(false, 'red')
    const [offer] = (await owner.get(`/requests?agent_id=${agent.id}`)).body.items
    expect(offer.question).toBe('test agent was moved to Manual. Put it back on Auto?')
    await beckon.admin.patch(`/agents/${agent.id}`, { pinned: true })
    expect((await owner.post(`/requests/${offer.id}/approve`, {})).status).toBe(409)
    for (const change of [{ level: 'auto' }, { pinned: false }])
      expect((await owner.patch(`/agents/${agent.id}`, change)).status).toBe(403)
  })

  test('without a pin is over once the agent has risen, also after its next fall', async () => {
    const agent = await beckon.addAgent({ policy: { success_limit: 1, failure_limit: 1 } })
    const path = `/agents/${agent.id}`
    await beckon.admin.patch(path, { level: 'manual', pinned: false })
    const call = await gateShell(agent, 'npm test')
    await post(`/requests/${call.request_id}/approve`, {})
    await call.again()
    await call.report(true)
    expect((await beckon.admin.get(path)).body).toMatchObject({ level: 'auto', admin_limits: { level: null } })
    await (await gateShell(agent, 'npm test')).report(false, 'red')
    expect((await beckon.admin.get(path)).body).toMatchObject({ level: 'manual', admin_limits: { level: null } })
  })

  test('by pausing is told to members, and the team’s settings can be sent back as they were read', async () => {
    const { body } = await beckon.admin.patch('/team', { paused: true })
    expect(body.paused_by_admin).toBe(true)
    expect((await beckon.admin.patch('/team', { ...body, paused: false })).body.paused_by_admin).toBe(false)
  })
})
