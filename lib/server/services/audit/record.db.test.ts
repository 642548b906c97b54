import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { describeEvent } from '../../../core/wording/event-words.ts'
import { describeOutcome, stakesOf, titleOf } from '../../../core/wording/request-words.ts'
import { requestMessage } from '../../notify/message.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { maskStoredSearch } from '../requests/search-text.ts'

let beckon: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  beckon = await startBeckon()
})
beforeEach(async () => {
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

const list = async (path) => (await beckon.admin.get(`${path}&agent_id=${agent.id}`)).body.items
const ids = async (path) => (await list(path)).map(({ id }) => id)
const decide = async (id, verb, body = {}, who = beckon.admin) => (await who.post(`/requests/${id}/${verb}`, body)).body
const ask = async (fields = {}) =>
  (await agent.post('/requests', { dimension: 'information', question: 'Which?', ...fields })).body.id

test('the event of a call that spent a grant names its giver and receipt, and the grant was in force then', async () => {
  const giver = await beckon.addPerson('member', ['git.*'])
  const terms = { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing', ttl_seconds: 3600, max_uses: 1 }
  const grant = (await giver.post('/grants', terms)).body
  await gateShell(agent, 'git push')
  await giver.patch('/people/me', { name: 'Renamed' })
  const [event] = await list('/audit?decision=allow')
  expect(event.allowed_by).toEqual([
    {
      grant_id: grant.id,
      receipt_id: grant.receipt_id,
      granted_by: [{ person: { id: giver.id, name: giver.name }, on_behalf_of: null }],
    },
  ])
  const held = async (ms) => {
    const at = new Date(Date.parse(event.at) + ms).toISOString()
    return (await beckon.admin.get(`/audit/moment?agent_id=${agent.id}&at=${at}`)).body.grants.map(({ id }) => id)
  }
  expect([await held(0), await held(1)]).toEqual([[grant.id], []])
})

test('an interrupted call or task reads as interrupted', async () => {
  const { call_id } = await gateShell(agent, 'ls')
  for (const which of [{ call_id }, { task_id: 'build' }])
    await agent.post('/outcomes', { ...which, ok: false, interrupted: true })
  expect((await list('/audit?limit=2')).map(describeEvent)).toEqual(['Interrupted: build', 'Interrupted: Run ls'])
})

test('both of two approvers are found, with their notes, and a voided one is not', async () => {
  await beckon.admin.post('/tool-rules', { tool: 'pay', approvals: 2, required_authority: ['payment.send'] })
  const [voided, first] = [await beckon.addPerson('member', ['*']), await beckon.addPerson('member', ['*'])]
  const id = (await gateShell(agent, '', { tool: 'pay', args: { sum: 9 } })).request_id
  await decide(id, 'approve', {}, voided)
  const { revision } = await decide(id, 'approve', { args: { sum: 5 }, comment: 'Checked the invoice' }, first)
  await decide(id, 'approve', { revision, comment: 'Fine' })
  const found = async ({ id }) => [
    (await list(`/receipts?person_id=${id}`)).length,
    (await list(`/audit?decision=approved&person_id=${id}`)).length,
  ]
  expect(await Promise.all([voided, first, beckon.admin].map(found))).toEqual([
    [0, 0],
    [1, 1],
    [1, 1],
  ])
  expect((await list('/receipts?'))[0].shown).toMatchObject({ first_comment: 'Checked the invoice', comment: 'Fine' })
  expect(await ids('/requests?q=invoice')).toEqual([id])
})

describe('what is done', () => {
  test('reads as the edit that was approved', async () => {
    const id = (await gateShell(agent, 'git push --force')).request_id
    const request = await decide(id, 'approve', { args: { command: 'git commit -m wip' } })
    expect([titleOf(request), describeOutcome(request), stakesOf(request).scopes]).toEqual([
      'Run git commit -m wip',
      `Approved by ${beckon.admin.name}, as edited`,
      ['git.commit'],
    ])
    expect(await ids('/requests?q=wip')).toEqual([id])
    expect((await list('/audit?decision=approved&scope=git.commit')).map(describeEvent)).toEqual([
      'With edited arguments: Run git commit -m wip',
    ])
    expect(await list('/audit?decision=approved&scope=git.*')).toMatchObject([{ scopes: ['git.commit'] }])
    expect((await list('/receipts?'))[0].shown.scopes).toEqual(['git.commit'])
  })

  test('is found by its answer and its note, also from before an upgrade, and never by a credential', async () => {
    const [picked, declined] = [await ask({ options: [{ value: 71, label: 'Zürich' }] }), await ask()]
    await decide(picked, 'answer', { value: 71 })
    await decide(declined, 'deny', { comment: 'Ask ÖZGE. password=hunter2' })
    const search = () => Promise.all(['zürich', 'özge', 'hunter2'].map((q) => ids(`/requests?q=${q}`)))
    expect(await search()).toEqual([[picked], [declined], []])
    await beckon.ctx.db.request.updateMany({ where: { agentId: agent.id }, data: { searchText: 'which?' } })
    await beckon.ctx.db.team.updateMany({ data: { searchMasked: false } })
    await maskStoredSearch(beckon.ctx)
    expect(await search()).toEqual([[picked], [declined], []])
  })

  test('is paged by the time of settling, and by urgency and deadline', async () => {
    const [a, b, c] = [await ask({ urgency: 'low' }), await ask(), await ask({ urgency: 'high' })]
    const [overdue, open] = [await ask({ timeout_ms: 1000 }), await ask()]
    for (const id of [b, c, a]) {
      await decide(id, 'deny')
      beckon.advance(1000)
    }
    async function paged(query, cursor = '') {
      const { items, next_cursor } = (await agent.get(`/requests?${query}&limit=1&cursor=${cursor}`)).body
      return [...items.map(({ id }) => id), ...(next_cursor ? await paged(query, next_cursor) : [])]
    }
    expect(await paged('status=settled&order=settled')).toEqual([overdue, a, c, b])
    expect(await paged('order=triage')).toEqual([c, overdue, b, open, a])
  })
})

test('a message about an approved edit tells of the edit', async () => {
  const id = (await gateShell(agent, 'git push')).request_id
  const request = await decide(id, 'approve', { args: { command: 'git commit -m wip' } })
  expect(requestMessage('request.settled', request)).toMatchObject({
    title: expect.stringMatching(/approved as edited$/),
    lines: ['The edit calls shell, which needs git.commit.'],
  })
})
