import { afterAll, beforeAll, expect, test } from 'vitest'
import { startBeckon, type TestBeckon } from '../testing/beckon.ts'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

test('what the clock ends is signalled when it ends, and once', async () => {
  const { admin, ctx } = beckon
  const [agent, away] = [await beckon.addAgent(), await beckon.addPerson('member')]
  const inHours = (hours) => new Date(ctx.now().getTime() + hours * 3_600_000).toISOString()
  const { id } = (await agent.post('/requests', { dimension: 'information', question: 'Which?' })).body
  const replies = [
    await admin.post(`/requests/${id}/snooze`, { until: inHours(1) }),
    await away.send('PUT', '/people/me/away', { until: inHours(2), stand_in_id: admin.id }),
    await admin.post('/grants', { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing', ttl_seconds: 3 * 3600 }),
    await admin.post('/memories', { kind: 'fact', topic: 'region', value: 'eu', ttl_seconds: 4 * 3600 }),
  ]
  expect(replies.filter(({ status }) => status >= 300)).toEqual([])
  await beckon.runJobs()

  const heard = []
  const stop = ctx.bus.listen((signal) => heard.push(signal))
  const expiries = [
    { topic: 'request', id },
    { topic: 'person', id: away.id },
    { topic: 'grant', id: replies[2].body.id, agent_id: agent.id },
    { topic: 'memory', id: replies[3].body.id },
  ]
  for (const expiry of expiries) {
    beckon.advance(3_600_000)
    await beckon.runJobs()
    for (const other of expiries.slice(expiries.indexOf(expiry) + 1)) expect(heard).not.toContainEqual(other)
    expect(heard.splice(0)).toContainEqual(expiry)
    await beckon.runJobs()
    expect(heard.splice(0)).not.toContainEqual(expiry)
  }
  stop()
})
