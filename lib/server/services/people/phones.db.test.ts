import { afterAll, beforeAll, expect, test } from 'vitest'
import { DAY_MS, MINUTE_MS } from '../../../contract/common.ts'
import { ROUTES } from '../../http/routes/index.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { gateShell } from '../../testing/gate.ts'
import { testClient } from '../../testing/http.ts'
import { pushBrowser } from '../../testing/receivers.ts'
import { signInAt, tokenOf } from '../../testing/sign-in.ts'

const PASSWORD = 'correct horse battery staple'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const browser = (cookie) => (method, path, body?) => testClient(beckon.url).send(method, path, body, { cookie })
const pair = (token, headers = {}) => beckon.nobody.post('/phones', { token, name: 'Pixel' }, headers)

async function atTheDesk() {
  const { url } = (await beckon.admin.post('/invitations', { role: 'admin', authority: ['*'] })).body
  const credentials = { email: `${crypto.randomUUID()}@example.com`, password: PASSWORD }
  await beckon.nobody.post('/invitations/accept', { token: tokenOf(url), name: 'Owner', ...credentials })
  const signIn = async () => browser((await signInAt(beckon.url, credentials)).cookie)
  const desk = await signIn()
  const code = async () => tokenOf((await desk('POST', '/phones/link')).body.url)
  async function addPhone() {
    const { body, headers } = await pair(await code())
    return { id: body.id, phone: browser(headers.get('set-cookie').split(';')[0]) }
  }
  return { desk, code, addPhone, signIn }
}

test('a code pairs one phone, within five minutes, until it is replaced or withdrawn', async () => {
  const { desk, code } = await atTheDesk()
  const token = await code()
  expect((await pair(token, { origin: 'https://elsewhere.example' })).status).toBe(403)
  const replies = await Promise.all([1, 2, 3].map(() => pair(token)))
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409])

  const [replaced, withdrawn] = [await code(), await code()]
  expect((await pair(replaced)).body.detail).toMatch(/withdrawn/)
  await desk('DELETE', '/phones/link')
  expect((await pair(withdrawn)).body.detail).toMatch(/withdrawn/)
  const late = await code()
  beckon.advance(5 * MINUTE_MS)
  expect((await pair(late)).body.detail).toMatch(/expired/)
  expect((await pair(tokenOf((await beckon.admin.post('/invitations', {})).body.url))).status).toBe(404)
  expect((await beckon.nobody.post('/password/reset', { token: await code(), password: PASSWORD })).status).toBe(404)
  expect((await desk('GET', '/phones')).body.items).toMatchObject([{ name: 'Pixel', current: false }])
})

test('a phone decides and pauses, and opens no other way in', async () => {
  const { phone } = await (await atTheDesk()).addPhone()
  const agent = await beckon.addAgent()
  const { request_id } = await gateShell(agent, 'git push')
  const { result } = (await phone('POST', `/requests/${request_id}/approve`, {})).body
  const receipt = (await phone('GET', `/receipts/${result.consent_receipt.id}`)).body
  expect(JSON.stringify(receipt)).toContain('"via":"phone"')
  expect((await phone('PATCH', `/agents/${agent.id}`, { paused: true })).status).toBe(200)
  expect((await phone('PATCH', '/team', { paused: false })).status).toBe(200)

  const closed = [
    ['POST', '/tokens'],
    ['POST', '/phones/link'],
    ['POST', '/slack/link'],
    ['POST', '/password/change'],
    ['POST', '/invitations'],
    ['POST', '/agents'],
    ['POST', '/agents/:id/rotate-key'],
    ['POST', '/channels'],
    ['PUT', '/slack/app'],
    ['PATCH', '/people/:id'],
    ['PUT', '/people/:id/profile'],
    ['POST', '/team/unconfirmed/confirm'],
    ['PATCH', '/agents/:id', { paused: true, owner_id: beckon.admin.id }],
    ['PATCH', '/team', { paused: true, two_person_scopes: [] }],
  ]
  for (const [method, path, body = {}] of closed) {
    expect(ROUTES.map(({ operation }) => `${operation.method} ${operation.path}`)).toContain(`${method} ${path}`)
    const { status, body: problem } = await phone(method, path.replace(':id', agent.id), body)
    expect([path, status, problem.detail]).toEqual([path, 403, expect.stringContaining('paired phone')])
  }
})

test('revoking a phone ends its sign-in and its push, and a new password ends phones and codes', async () => {
  const { desk, code, addPhone } = await atTheDesk()
  const [lost, kept] = [await addPhone(), await addPhone()]
  // Nothing is sent to it: this Beckon runs no jobs.
  await lost.phone('POST', '/notifications/push', { endpoint: `${beckon.url}/unused`, keys: pushBrowser().keys })
  expect((await lost.phone('GET', '/phones')).body.items).toMatchObject([
    { id: kept.id, current: false, notified: false },
    { id: lost.id, current: true, notified: true },
  ])
  expect((await desk('POST', `/phones/${lost.id}/revoke`)).status).toBe(200)
  expect((await lost.phone('GET', '/sessions')).status).toBe(401)
  expect(await beckon.ctx.db.channel.count({ where: { credentialId: lost.id } })).toBe(0)
  expect((await kept.phone('GET', '/sessions')).status).toBe(200)

  const token = await code()
  await desk('POST', '/password/change', { current_password: PASSWORD, password: `${PASSWORD} again` })
  expect((await kept.phone('GET', '/sessions')).status).toBe(401)
  expect((await pair(token)).status).toBe(409)
})

test('an expired phone stays listed, so that it can still be revoked', async () => {
  const { addPhone, signIn } = await atTheDesk()
  const { id, phone } = await addPhone()
  await beckon.ctx.db.signIn.update({ where: { id }, data: { expiresAt: new Date(Date.now() - DAY_MS) } })
  expect((await phone('GET', '/sessions')).status).toBe(401)
  expect((await (await signIn())('GET', '/phones')).body.items).toMatchObject([{ id }])
})
