import pg from 'pg'
import { expect, onTestFinished, test, vi } from 'vitest'
import { AWAITED_MS } from '../services/requests/awaited.ts'
import { startBeckon } from '../testing/beckon.ts'
import { gateShell } from '../testing/gate.ts'
import { JOBS } from './jobs.ts'

const HOUR_MS = 3_600_000
const QUESTION = { dimension: 'information', question: 'Which?' }

async function start() {
  const beckon = await startBeckon()
  onTestFinished(beckon.close)
  const inHours = (hours) => new Date(beckon.ctx.now().getTime() + hours * HOUR_MS).toISOString()
  return { beckon, inHours, admin: beckon.admin, agent: await beckon.addAgent() }
}

test('an idle Beckon makes a few statements in a round, whatever is waiting', async () => {
  const { beckon, admin, agent, inHours } = await start()
  const member = await beckon.addPerson('member')
  const { id } = (await agent.post('/requests', QUESTION)).body
  await admin.post(`/requests/${id}/snooze`, { until: inHours(1) })
  await member.send('PUT', '/people/me/away', { until: inHours(2), stand_in_id: admin.id })
  await gateShell(agent, 'git push', { timeout_ms: HOUR_MS })
  beckon.advance(AWAITED_MS)
  await beckon.runJobs()

  const heard = vi.fn()
  beckon.ctx.bus.listen(heard)
  const query = vi.spyOn(pg.Client.prototype, 'query')
  onTestFinished(() => query.mockRestore())
  for (const job of JOBS) {
    const dueAt = await job.run(beckon.ctx)
    if (dueAt instanceof Date) expect(dueAt - beckon.ctx.now(), job.name).toBeGreaterThan(60_000)
  }
  expect(heard).not.toHaveBeenCalled()
  expect(query.mock.calls.length).toBeGreaterThanOrEqual(JOBS.length)
  expect(query.mock.calls.length).toBeLessThanOrEqual(2 * JOBS.length)
})

test('a change wakes the job that must act on it, and that job knows when', async () => {
  const { beckon, admin, agent, inHours } = await start()
  const member = await beckon.addPerson('member')
  const topics = []
  beckon.ctx.bus.listen((signal) => topics.push(signal?.topic))
  /** Makes the change, and gives its reply and the time at which the job is then due. */
  async function dueAfter(name, change) {
    topics.length = 0
    const { status, body } = await change()
    expect(status).toBeLessThan(300)
    const job = JOBS.find((each) => each.name === name)
    expect(job.wakesOn.filter((topic) => topics.includes(topic))).not.toEqual([])
    await job.run(beckon.ctx)
    await beckon.ctx.underway.ended(30_000)
    return [body, (await job.run(beckon.ctx)).getTime()]
  }

  const [request, wakeAt] = await dueAfter('settle overdue requests', () => agent.post('/requests', QUESTION))
  expect(Date.parse(request.expires_at) - wakeAt).toBe(2000)
  const sooner = () => admin.patch('/team', { escalate_after_seconds: 300 })
  expect((await dueAfter('escalate unanswered requests', sooner))[1]).toBe(Date.parse(request.created_at) + 300_000)
  beckon.advance(AWAITED_MS)
  const until = inHours(1)
  const snooze = () => admin.post(`/requests/${request.id}/snooze`, { until })
  expect((await dueAfter('signal expiries', snooze))[1]).toBe(Date.parse(until))
  const leave = () => member.send('PUT', '/people/me/away', { until, stand_in_id: admin.id })
  expect((await dueAfter('end absences', leave))[1]).toBe(Date.parse(until))

  // This receiver refuses, so the message is due again.
  await admin.post('/channels', { kind: 'webhook', url: `${beckon.url}/unused` })
  const [, retryAt] = await dueAfter('send messages', () => agent.post('/requests', { ...QUESTION, question: 'And?' }))
  expect(retryAt).toBe(Date.parse((await admin.get('/deliveries')).body.items[0].next_attempt_at))
})
