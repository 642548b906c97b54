import { afterAll, beforeAll, expect, test } from 'vitest'
import { startBeckon, type TestAgent, type TestBeckon, type TestPerson } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { maskStoredSearch } from './search-text.ts'

const SECRET = 'zq81kx77wv42'
const command = `curl -X POST -H "Authorization: Bearer ${SECRET}" https://api.example.com/deploy`
let beckon: TestBeckon
let agent: TestAgent
let auditor: TestPerson
let member: TestPerson

beforeAll(async () => {
  beckon = await startBeckon()
  agent = await beckon.addAgent()
  auditor = await beckon.addPerson('auditor')
  member = await beckon.addPerson('member')
})
afterAll(() => beckon.close())

const tells = ({ status, body }) => {
  expect(status).toBe(200)
  return JSON.stringify(body).includes(SECRET)
}
const whoSees = async (id) =>
  Promise.all([agent, beckon.admin, member, auditor].map(async (reader) => tells(await reader.get(`/requests/${id}`))))
const found = async (q) => (await auditor.get(`/requests?q=${q}`)).body.items.map(({ id }) => id)

test.each([
  ['deny', { comment: `Do not use token=${SECRET}` }],
  ['approve', {}],
  ['approve', { args: { command: `${command} --fail` } }],
])('a credential is for its agent, and for who may decide until they %s', async (verb, body) => {
  const { request_id: id, again } = await gateShell(agent, command, { context: `With API_KEY=${SECRET}` })
  expect(await whoSees(id)).toEqual([true, true, false, false])
  expect(tells(await beckon.admin.post(`/requests/${id}/${verb}`, body))).toBe(false)
  expect(await whoSees(id)).toEqual([true, false, false, false])
  expect((await again()).args.command).toContain(SECRET)
  expect((await auditor.get(`/requests/${id}`)).body.action.args.command).toContain('Bearer [masked]" https://api')
  await beckon.runJobs()
  for (const path of ['/requests', '/receipts', '/grants', '/audit', '/audit/export', '/audit/export?format=csv'])
    expect(tells(await auditor.get(path))).toBe(false)
})

test('a question, its form, its answer and what is kept of the question are masked, and the form keeps its shape', async () => {
  const schema = { type: 'object', properties: { password: { type: 'string', title: 'Password', default: SECRET } } }
  const asked = { dimension: 'information', topic: 'db', question: `Is postgres://app:${SECRET}@db right?`, schema }
  const { id } = (await agent.post('/requests', { ...asked, recent_errors: [command] })).body
  expect(await whoSees(id)).toEqual([true, true, true, false])
  await member.post(`/requests/${id}/answer`, { value: { password: SECRET } })
  expect(await whoSees(id)).toEqual([true, false, false, false])
  const { password } = (await auditor.get(`/requests/${id}`)).body.schema.properties
  expect(password).toEqual({ type: 'string', title: 'Password', default: '[masked]' })

  const again = (await agent.post('/requests', asked)).body
  await member.post(`/requests/${again.id}/answer`, { value: {}, remember: true })
  const [kept] = (await auditor.get('/memories')).body.items
  expect(kept.question).toBe('Is postgres://app:[masked]@db right?')
  expect((await member.patch(`/memories/${kept.id}`, { question: kept.question, kind: 'constraint' })).status).toBe(200)
  expect((await agent.post('/requests', asked)).body.status).toBe('answered')
})

test('an edit made from a masked copy is refused', async () => {
  const { request_id: id, again } = await gateShell(agent, command)
  const { args } = (await auditor.get(`/requests/${id}`)).body.action
  expect((await beckon.admin.post(`/requests/${id}/approve`, { args })).body.errors).toMatchObject([{ path: 'args' }])
  expect((await again()).decision).toBe('pending')
})

test('a search gives no part of a credential away, in requests from before an upgrade either', async () => {
  const { request_id: id } = await gateShell(agent, command)
  expect(await found(SECRET.slice(0, 6))).toEqual([])
  await beckon.ctx.db.request.update({ where: { id }, data: { searchText: command } })
  await beckon.ctx.db.team.updateMany({ data: { searchMasked: false } })
  expect(await found(SECRET)).toEqual([id])
  await maskStoredSearch(beckon.ctx)
  expect(await found(SECRET)).toEqual([])
  expect(await found('example.com/deploy')).toContain(id)
})
