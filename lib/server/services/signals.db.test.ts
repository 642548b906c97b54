import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { isOutdatedBy } from '../../../components/queries/topics.ts'
import { startBeckon, type TestBeckon } from '../testing/beckon.ts'
import { gateShell } from '../testing/gate.ts'
import { transact } from './transaction.ts'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

function listen() {
  const heard = []
  onTestFinished(beckon.ctx.bus.listen((signal) => heard.push(signal)))
  return heard
}

test('a signal comes only after the commit, and needs no audit event', async () => {
  const heard = listen()
  const failing = transact(beckon.ctx, async (tx) => {
    tx.notify('memory', 'mem_lost')
    tx.write`SELECT 1 / 0`
  })
  await expect(failing).rejects.toThrow()
  await transact(beckon.ctx, async (tx) => {
    tx.notify('session', 'ses_1', 'agt_1')
    await tx.sql`SELECT 1`
    expect(heard).toEqual([])
  })
  expect(heard).toEqual([{ topic: 'session', id: 'ses_1', agent_id: 'agt_1' }])
})

test('every service that records a change also signals it', () => {
  const silent = readdirSync(import.meta.dirname, { recursive: true }).filter((file) => {
    if (!/(?<!\.test)\.ts$/.test(file)) return false
    const source = readFileSync(join(import.meta.dirname, file), 'utf8')
    return /\baudit\(/.test(source) && !/\b(?:notify|addEntry|eraseCalls)\(/.test(source)
  })
  // What these record shows only in the audit trail, which has a signal of its own.
  expect(silent.sort()).toEqual(
    ['attempts.ts', 'passkey-codes.ts', 'passwords.ts', 'sign-in.ts'].map((file) => join('people', file)),
  )
})

test('whatever a change does to a read, a signal has the page read it again', async () => {
  const { admin } = beckon
  const [agent, member] = [await beckon.addAgent(), await beckon.addPerson('member', ['git.push'])]
  const lists = `requests requests/counts agents sessions grants receipts people invitations tokens memories team
    tool-rules keys channels deliveries notifications audit`
  const reads = [
    ...lists.split(/\s+/).map((name) => [`/${name}`]),
    ...['/agents/:id', '/agents/:id/history'].map((path) => [path, { params: { id: agent.id } }]),
    ['/people/:id', { params: { id: 'me' } }],
  ]
  const read = async ([path, input]) => {
    const { status, body } = await admin.get(path.replace(':id', input?.params.id))
    expect(status, path).toBe(200)
    return body
  }
  const heard = listen()
  let before = await Promise.all(reads.map(read))
  async function change(send) {
    heard.length = 0
    const reply = await send()
    expect(reply.status ?? 200, `${send}`).toBeLessThan(300)
    const after = await Promise.all(reads.map(read))
    for (const [index, key] of reads.entries())
      if (!heard.some((signal) => isOutdatedBy(key, signal)))
        expect.soft(after[index], `${key[0]} after ${send}`).toEqual(before[index])
    before = after
    return reply.body
  }
  async function follow(id, ...paths) {
    const keys = paths.map((path) => [path, { params: { id } }])
    reads.push(...keys)
    before.push(...(await Promise.all(keys.map(read))))
  }
  const question = { dimension: 'information', question: 'Where?', topic: 'region', session: 'one' }
  const until = new Date(Date.now() + 3_600_000).toISOString()

  const channel = await change(() => admin.post('/channels', { kind: 'webhook', url: `${beckon.url}/unused` }))
  const asked = await change(() => agent.post('/requests', question))
  await follow(asked.id, '/requests/:id')
  await change(() =>
    admin.post(`/deliveries/${before[reads.findIndex(([path]) => path === '/deliveries')].items[0].id}/retry`),
  )
  await change(() => admin.post(`/channels/${channel.id}/test`))
  await change(() => admin.post(`/requests/${asked.id}/snooze`, { until }))
  await change(() => admin.post(`/requests/${asked.id}/extend`))
  await change(() => admin.post(`/requests/${asked.id}/assign`, { to: member.id }))
  await change(() => member.post(`/requests/${asked.id}/answer`, { value: 'eu', remember: true }))
  await change(() => agent.post('/requests', question))

  const push = (call_id) =>
    agent.post('/gate', { call_id, session: 'one', tool: 'shell', args: { command: 'git push' } })
  const { request_id } = await change(() => push('first'))
  await change(() => member.post(`/requests/${request_id}/approve`))
  await change(() => push('first'))
  await change(() => agent.post('/outcomes', { call_id: 'first', ok: true }))
  await change(() => agent.post('/outcomes', { task_id: 'task', session: 'one', ok: false }))
  const grant = await change(() =>
    member.post('/grants', { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing' }),
  )
  await follow(grant.id, '/grants/:id', '/grants/:id/uses')
  await change(() => push('second'))
  await change(() => agent.post('/outcomes', { call_id: 'second', ok: true }))
  const rule = await change(() => admin.post('/tool-rules', { tool: 'deploy', required_authority: ['git.push'] }))
  await change(() => admin.send('DELETE', `/tool-rules/${rule.id}`))
  await change(() => admin.patch('/team', { two_person_scopes: ['git.push'] }))
  await change(() => admin.patch(`/agents/${agent.id}`, { name: 'Renamed' }))
  await change(() => admin.patch(`/agents/${agent.id}`, { level: 'manual' }))
  await change(() => admin.patch(`/people/${member.id}`, { name: 'Renamed' }))
  await change(() => admin.patch('/people/me', { name: 'Renamed too' }))
  await change(() => admin.post(`/grants/${grant.id}/shorten`, { ttl_seconds: 600 }))
  await change(() => admin.post(`/grants/${grant.id}/revoke`))
  await change(() => agent.post('/sessions/end', { session: 'one' }))
  await change(() => admin.post(`/agents/${agent.id}/rotate-key`))
  await change(() => admin.post(`/agents/${agent.id}/revoke-key`))
  await change(() => admin.post('/agents', { name: 'Another' }))

  await change(() => member.send('PUT', '/people/me/away', { until, stand_in_id: admin.id }))
  await change(() => admin.patch(`/people/${member.id}`, { active: false }))
  const invitation = await change(() => admin.post('/invitations', { role: 'member' }))
  await change(() => admin.post(`/invitations/${invitation.id}/revoke`))
  const { url } = await change(() => admin.post('/invitations', { role: 'member' }))
  const joiner = { name: 'New', email: 'new@example.com', password: 'a long enough passphrase' }
  await change(() => beckon.nobody.post('/invitations/accept', { token: url.split('token=')[1], ...joiner }))
  const token = await change(() => admin.post('/tokens', { name: 'Another' }))
  await change(() => admin.post(`/tokens/${token.id}/revoke`))
  const memory = await change(() => admin.post('/memories', { kind: 'fact', topic: 'zone', value: 'a' }))
  await change(() => admin.patch(`/memories/${memory.id}`, { value: 'b' }))
  await change(() => admin.send('DELETE', `/memories/${memory.id}`))
  await change(() => admin.send('PUT', '/notifications', { next_after_seconds: 600 }))
  await change(() => admin.patch(`/channels/${channel.id}`, { enabled: false }))
  await change(() => admin.send('DELETE', `/channels/${channel.id}`))
  await change(() => admin.post('/keys/rotate'))
})

test('a call has no page read the inbox, the team or another agent again', async () => {
  const [agent, other] = [await beckon.addAgent(), await beckon.addAgent()]
  await gateShell(agent, 'ls')
  const heard = listen()
  await gateShell(agent, 'pwd')
  const pageOf = ({ id }) => ['/agents/:id', { params: { id } }]
  const reads = [['/requests'], ['/people'], ['/team'], ['/memories'], pageOf(other), pageOf(agent), ['/audit']]
  expect(reads.filter((key) => heard.some((signal) => isOutdatedBy(key, signal)))).toEqual([pageOf(agent), ['/audit']])
})
