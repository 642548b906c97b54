import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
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

const read = async ({ request_id }) => (await beckon.admin.get(`/requests/${request_id}`)).body
const statuses = (calls) => Promise.all(calls.map(async (call) => (await read(call)).status))
const approve = ({ request_id }, body) => beckon.admin.post(`/requests/${request_id}/approve`, body)
const use = (tool) => gateShell(agent, '', { tool, args: { env: 'staging' } })

describe('a waiting card', () => {
  test('is withdrawn by a rule that forbids its tool', async () => {
    const [wipe, other] = [await use('wipe'), await use('other')]
    const rule = (await beckon.admin.post('/tool-rules', { tool: 'wipe', forbid: true })).body
    expect(await statuses([wipe, other])).toEqual(['cancelled', 'pending'])
    expect((await read(wipe)).result.comment).toContain('forbids wipe')
    expect(await wipe.again()).toMatchObject({ decision: 'deny', rule: `tool_rule:${rule.id}` })
  })

  test('takes a rule’s scopes, risk and second approver, and drops them with the rule', async () => {
    const second = await beckon.addPerson('member', ['infra.*'])
    const call = await use('deploy')
    const before = await read(call)
    const rule = { tool: 'deploy', required_authority: ['infra.change:{env}'], risk_level: 'high', approvals: 2 }
    const { id } = (await beckon.admin.post('/tool-rules', rule)).body
    expect(await read(call)).toMatchObject({
      scopes: ['infra.change:staging'],
      risk_level: 'high',
      approvals_required: 2,
      assignee_ids: expect.arrayContaining([second.id]),
    })
    expect((await approve(call, { revision: before.revision })).body.detail).toMatch(
      /needs infra.change:staging; its risk is now high; it now takes two people/,
    )
    await beckon.admin.send('DELETE', `/tool-rules/${id}`)
    expect(await read(call)).toMatchObject({ revision: before.revision, findings: before.findings })
  })

  test('follows the team’s two-person scopes', async () => {
    const { id } = (
      await agent.post('/requests', { dimension: 'authority', question: 'Pay?', scopes: ['payment.send'] })
    ).body
    await beckon.admin.patch('/team', { two_person_scopes: ['payment.*'] })
    expect((await read({ request_id: id })).approvals_required).toBe(2)
  })

  test('that has yet to follow a rule is not approved on its old terms', async () => {
    const call = await use('late')
    const { revision } = await read(call)
    await beckon.ctx.db.toolRule.create({
      data: {
        id: 'rul_late',
        tool: 'late',
        requiredAuthority: ['db.drop'],
        forbid: false,
        approvals: 1,
        createdAt: new Date(),
      },
    })
    expect((await approve(call, { revision })).status).toBe(409)
    expect(await read(call)).toMatchObject({ status: 'pending', scopes: ['db.drop'] })
  })
})

describe('a new grant', () => {
  const push = (branch, fields?) => gateShell(agent, `git push origin ${branch}`, fields)

  test('takes the calls that it covers out of the inbox, as far as its uses go', async () => {
    const calls = [await push('a'), await gateShell(agent, 'npm publish'), await push('b'), await push('c')]
    const terms = { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing', ttl_seconds: 3600, max_uses: 2 }
    const grant = (await beckon.admin.post('/grants', terms)).body
    expect(await statuses(calls)).toEqual(['approved', 'pending', 'approved', 'pending'])
    expect(await calls[0].again()).toMatchObject({ decision: 'allow', grant_ids: [grant.id] })
    await beckon.admin.post(`/grants/${grant.id}/revoke`)
    expect((await calls[2].again()).decision).toBe('pending')
  })

  test('for once covers no twin, and for a session no other session', async () => {
    const calls = [await push('a'), await push('a'), await push('b'), await push('b', { session: 'other' })]
    await approve(calls[0], {})
    expect(await statuses(calls)).toEqual(['approved', 'pending', 'pending', 'pending'])
    await approve(calls[1], { grant: { lasts: 'session', scopes: ['git.push'] } })
    expect(await statuses(calls)).toEqual(['approved', 'approved', 'approved', 'pending'])
  })
})
