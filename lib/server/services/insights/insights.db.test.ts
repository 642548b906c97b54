import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { updateAgent } from '../../../contract/agents.ts'
import { type GateCall, passGate } from '../../../contract/gate.ts'
import { createGrant } from '../../../contract/grants.ts'
import { getAgentHistory, getInsights, listSuggestions } from '../../../contract/insights.ts'
import { createToolRule, updateTeam } from '../../../contract/team.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'

const MINUTE_MS = 60_000
const DAY_MS = 1440 * MINUTE_MS

let beckon: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  beckon = await startBeckon()
})
beforeEach(async () => {
  // Each test starts at noon, UTC, of a new day, so that none straddles midnight.
  beckon.advance(1.5 * DAY_MS - (beckon.ctx.now().getTime() % DAY_MS))
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

const shell = (command: string, fields: Partial<GateCall> = {}): GateCall => ({
  ...{ call_id: crypto.randomUUID(), tool: 'shell', args: { command }, cwd: '/repo' },
  ...fields,
})
const gate = (body: GateCall) => agent.call(passGate, { body })
const ask = async (fields: object = {}) =>
  (await agent.post('/requests', { dimension: 'information', question: 'Which?', ...fields })).body
const setLevel = (level: 'manual' | 'semi_auto' | 'auto') =>
  beckon.admin.call(updateAgent, { params: { id: agent.id }, body: { level } })
const grant = (scopes: string[], terms: object = {}) =>
  beckon.admin.call(createGrant, { body: { agent_id: agent.id, scopes, lasts: 'standing', ...terms } })

/** Puts a call to the gate `times` over, and has the admin decide each. */
async function decided(times: number, command: string, fields: Partial<GateCall> = {}, verb = 'approve', body = {}) {
  for (let n = 0; n < times; n += 1) {
    const call = shell(command, fields)
    const { request_id } = await gate(call)
    expect((await beckon.admin.post(`/requests/${request_id}/${verb}`, body)).status).toBe(200)
    await gate(call)
  }
}

describe('figures', () => {
  const insights = (query: object = {}) => beckon.admin.call(getInsights, { query: { agent_id: agent.id, ...query } })

  test('tell interruptions from what grants, the level and memory saved', async () => {
    await grant(['git.commit'])
    for (const command of ['ls', 'ls', 'ls', 'touch a', 'touch b', 'git commit -m a', 'git commit -m b'])
      await gate(shell(command))
    await decided(1, 'git push')
    await beckon.admin.post(`/requests/${(await ask({ topic: 't' })).id}/answer`, { value: 'a', remember: true })
    await ask({ topic: 't' })
    await ask({ timeout_ms: 1000 })
    await ask()
    beckon.advance(2000)
    const figures = {
      ...{ calls: 8, interruptions: 4, interruptions_per_100_calls: 50, expiries: 1 },
      ...{ saved_by_grants: 2, saved_by_levels: 2, saved_by_memory: 1 },
    }
    const before = await insights()
    expect(before).toMatchObject({ total: figures, by_agent: [{ agent: { id: agent.id }, ...figures }] })
    expect(before.by_day.at(-1)).toMatchObject(figures)
    await beckon.runJobs()
    expect((await insights()).total).toEqual(before.total)
  })

  test('time only what a person decided', async () => {
    const requests = [await ask(), await ask(), await ask()]
    await agent.post(`/requests/${(await ask()).id}/cancel`)
    await ask({ timeout_ms: 1000 })
    for (const { id } of requests) {
      beckon.advance(60 * MINUTE_MS)
      await beckon.admin.post(`/requests/${id}/answer`, { value: 'a' })
    }
    await beckon.runJobs()
    const { median_answer_ms, p90_answer_ms } = (await insights()).total
    expect([median_answer_ms, p90_answer_ms].map((ms) => Number(ms) / (60 * MINUTE_MS))).toEqual([
      expect.closeTo(2, 1),
      expect.closeTo(2.8, 1),
    ])
  })

  test('fall on the viewer’s days, within the range', async () => {
    await gate(shell('ls'))
    beckon.advance(4 * 60 * MINUTE_MS)
    await gate(shell('ls'))
    const callsByDay = async (query: object) => (await insights(query)).by_day.map(({ calls }) => calls)
    expect(await callsByDay({ days: 3 })).toEqual([0, 0, 2])
    expect(await callsByDay({ days: 3, utc_offset_minutes: 540 })).toEqual([0, 1, 1])
    const { total, by_day } = await insights({ days: 1, utc_offset_minutes: 540 })
    expect(total.calls).toBe(1)
    expect(by_day[0]?.day).toBe(new Date(beckon.ctx.now().getTime() + DAY_MS).toISOString().slice(0, 10))
  })

  test('are empty without activity, bounded, and not for agents', async () => {
    expect(await insights()).toMatchObject({
      total: { calls: 0, interruptions_per_100_calls: null, median_answer_ms: null },
      by_agent: [],
    })
    expect((await beckon.admin.get('/insights?days=91')).status).toBe(422)
    for (const path of ['/insights', '/insights/suggestions', `/agents/${agent.id}/history`])
      expect((await agent.get(path)).status).toBe(403)
  })
})

describe('suggestions', () => {
  const suggested = async (viewer = beckon.admin) =>
    (await viewer.call(listSuggestions, { query: { agent_id: agent.id } })).items

  test('count as saved only what the grant would have spared, and accepting one spares it', async () => {
    await decided(2, 'git push origin topic')
    beckon.advance(8 * DAY_MS)
    await decided(1, 'git push -u origin topic')
    await decided(1, 'touch a && git push origin topic')
    await decided(1, 'git commit -m a && git push origin topic')
    await decided(1, 'git push origin topic', { confidence: 0.6 })
    await setLevel('manual')
    await decided(1, 'git push origin topic')
    expect(await suggested()).toEqual([])
    await setLevel('semi_auto')
    const suggestions = await suggested()
    expect(suggestions).toMatchObject([
      { scopes: ['git.push:origin/topic'], risk_level: 'high', approvals: 4, would_have_saved: 2 },
    ])
    expect((await gate(shell('git push origin topic'))).decision).toBe('pending')

    for (const { scopes, ttl_seconds } of suggestions) await grant(scopes, { ttl_seconds })
    expect(await gate(shell('touch b && git push origin topic'))).toMatchObject({ decision: 'allow', rule: 'grant' })
    expect(await suggested()).toEqual([])
  })

  test('leave out what is granted already, and a pattern does not grant a high-risk scope', async () => {
    await decided(3, 'git commit -m a && git push origin topic')
    await grant(['git.*'])
    expect(await suggested()).toMatchObject([{ scopes: ['git.push:origin/topic'], would_have_saved: 3 }])
  })

  test('need three approvals, and the viewer’s authority', async () => {
    await decided(2, 'git push origin topic')
    expect(await suggested()).toEqual([])
    await decided(1, 'git push origin topic')
    expect(await suggested(await beckon.addPerson('member', ['git.*']))).toHaveLength(1)
    expect(await suggested(await beckon.addPerson('member', ['git.commit']))).toEqual([])
    expect(await suggested(await beckon.addPerson('auditor', ['*']))).toEqual([])
  })

  test('are the narrow terms of a card: a folder for its files, a branch at its address, and never the default branch', async () => {
    for (const name of ['a', 'b', 'c']) await decided(1, `touch /srv/site/${name}.md`)
    await decided(3, 'git push origin main')
    const push = {
      step: '/repo',
      remote: 'origin',
      address: '/srv/a.git',
      ref: 'x',
      forced: false,
      commits_first: false,
    }
    await decided(4, 'git push', { cwd: '/repo', facts: { pushes: [push] } })
    expect(await suggested()).toMatchObject([
      { scopes: ['git.push:origin/x'], remotes: { origin: '/srv/a.git' } },
      { scopes: ['filesystem.write:/srv/site'], approvals: 3 },
    ])
  })

  test('add nothing for what was contained, scratch or undoable in the same call', async () => {
    const facts = { contained: true, undo: { scopes: ['filesystem.delete:/repo/a'] } }
    for (const session of ['a', 'b', 'c'])
      await decided(1, 'npm test && rm a /tmp/b && curl -d a https://example.com', { session, facts })
    expect(await suggested()).toMatchObject([{ scopes: ['network.send:example.com'], would_have_saved: 3 }])
  })

  const commit = { tool: 'commit_tool', args: {}, required_authority: ['git.commit'] }
  test.each<[string, () => Promise<unknown>]>([
    ['a denial', () => decided(1, 'git commit -m a && git push', {}, 'deny')],
    ['an edit', () => decided(1, 'git commit -m a', {}, 'approve', { args: { command: 'git commit -m b' } })],
    ['a level that allows it', () => setLevel('auto')],
    ['a revoked key', () => beckon.admin.post(`/agents/${agent.id}/revoke-key`)],
    ['a two-person scope', () => beckon.admin.call(updateTeam, { body: { two_person_scopes: ['git.*'] } })],
    ['a two-person tool', () => beckon.admin.call(createToolRule, { body: { tool: 'commit_*', approvals: 2 } })],
    ['a month', async () => beckon.advance(31 * DAY_MS)],
  ])('end with %s', async (_, happen) => {
    await decided(3, '', commit)
    expect(await suggested()).toHaveLength(1)
    await happen()
    expect(await suggested()).toEqual([])
    await beckon.admin.call(updateTeam, { body: { two_person_scopes: [] } })
    await beckon.ctx.db.toolRule.deleteMany()
  })

  test.each(['eval "$X"', 'rm .git/hooks/pre-push'])(
    'are never made for %s, which is approved once only',
    async (command) => {
      await decided(3, command)
      expect(await suggested()).toEqual([])
    },
  )
})

test('an agent’s history has its calls by span and each change of level with its cause', async () => {
  await setLevel('auto')
  await gate(shell('ls'))
  beckon.advance(120 * MINUTE_MS)
  await gate(shell('git push'))
  await gate(shell('git commit -m a', { confidence: 0.1 }))
  const history = (range: 'hour' | 'day') =>
    beckon.admin.call(getAgentHistory, { params: { id: agent.id }, query: { range } })
  const { changes, calls } = await history('day')
  expect(changes).toMatchObject([
    { from: 'semi_auto', to: 'auto', cause: 'person', actor: { id: beckon.admin.id } },
    { from: 'auto', to: 'manual', cause: 'very_low_confidence', pinned: true },
  ])
  expect([calls.at(-5), calls.at(-1)]).toMatchObject([
    { unasked: 1, asked: 0, denied: 0 },
    { unasked: 0, asked: 1, denied: 1 },
  ])
  expect((await history('hour')).changes).toHaveLength(1)
  expect((await beckon.admin.get('/agents/agt_none/history')).status).toBe(404)
})
