import { afterAll, beforeAll, expect, test } from 'vitest'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'

const HOUR = 3_600_000
let beckon: TestBeckon

beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const insights = async ({ id }: TestAgent, query = '') =>
  (await beckon.admin.get(`/insights?agent_id=${id}&${query}`)).body
const ask = async (agent: TestAgent) =>
  (await agent.post('/requests', { dimension: 'information', question: 'Which?' })).body
const answer = ({ id }) => beckon.admin.post(`/requests/${id}/answer`, { value: 'This' })

test('tallies give the figures that the rows give, and follow what is settled later', async () => {
  const agent = await beckon.addAgent()
  const [early, late] = [await ask(agent), await ask(agent), await ask(agent)]
  await gateShell(agent, 'ls')
  beckon.advance(HOUR)
  await answer(early)
  const both = async () => [await insights(agent), (await beckon.admin.get(`/agents/${agent.id}/history`)).body.calls]
  const fromRows = await both()
  await beckon.runJobs()
  expect(await beckon.ctx.db.tally.count()).toBeGreaterThan(0)
  expect(await both()).toEqual(fromRows)

  beckon.advance(2 * HOUR)
  await answer(late)
  beckon.advance(24 * HOUR)
  const { total } = await insights(agent)
  expect(total).toMatchObject({ calls: 1, interruptions: 3, expiries: 1 })
  expect(total.median_answer_ms / HOUR).toBeCloseTo(2, 1)
  await beckon.runJobs()
  expect(await beckon.ctx.db.tally.count({ where: { openIds: { isEmpty: false } } })).toBe(0)
  expect((await insights(agent)).total).toEqual(total)
})

test('a long history is read from a few tallies, even one that was put in afterwards', async () => {
  const agent = await beckon.addAgent()
  const { id } = (await answer(await ask(agent))).body
  await beckon.ctx.db.$executeRaw`
    INSERT INTO requests SELECT copy.* FROM requests t, generate_series(1, 5000) n,
    LATERAL (SELECT t.created_at - interval '3 days' + n * interval '0.1 second' AS at) made,
    jsonb_populate_record(t, jsonb_build_object(
      'id', 'req_' || n, 'created_at', at, 'settled_at', at + n * interval '1 second')) copy
    WHERE t.id = ${id}`
  const exact = (await insights(agent)).total
  expect(exact).toMatchObject({ interruptions: 5001, median_answer_ms: 2_500_000, p90_answer_ms: 4_500_000 })
  await beckon.runJobs()
  await beckon.ctx.db.$executeRaw`DELETE FROM requests WHERE agent_id = ${agent.id} AND id <> ${id}`
  const { total } = await insights(agent)
  expect(total.interruptions).toBe(5001)
  expect(total.median_answer_ms / exact.median_answer_ms).toBeCloseTo(1, 1)
  expect(total.p90_answer_ms / exact.p90_answer_ms).toBeCloseTo(1, 1)
})

test('days are those of the time zone, on both sides of a change of its clocks', async () => {
  const agent = await beckon.addAgent()
  const year = beckon.ctx.now().getUTCFullYear() + 1
  const goTo = (time: string) => beckon.advance(Date.parse(`${year}-${time}`) - beckon.ctx.now().getTime())
  for (const time of ['03-01T23:30-05:00', '03-20T00:30-04:00']) {
    goTo(time)
    await ask(agent)
  }
  const { by_day } = await insights(agent, 'days=30&time_zone=America/New_York')
  const busy = by_day.filter(({ interruptions }) => interruptions > 0).map(({ day }) => day)
  expect(busy).toEqual([`${year}-03-01`, `${year}-03-20`])
  expect((await insights(agent, 'time_zone=Mars')).errors).toMatchObject([{ path: 'time_zone' }])
})
