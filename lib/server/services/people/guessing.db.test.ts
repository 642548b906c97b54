import { afterAll, beforeAll, expect, test } from 'vitest'
import { SIGN_IN_PATH } from '../../../contract/accounts.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { signInAt, tokenOf } from '../../testing/sign-in.ts'
import { limitAttempts, MAX_ATTEMPTS, MAX_UNKNOWN_ATTEMPTS } from './attempts.ts'
import { createResetLink } from './passwords.ts'

const password = 'correct horse battery'
let beckon: TestBeckon

beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

async function join(email, chosen = password) {
  const { url } = (await beckon.admin.post('/invitations')).body
  return beckon.nobody.post('/invitations/accept', { token: tokenOf(url), name: 'Ada', email, password: chosen })
}

const deviceOf = ({ headers }) => ({
  cookie:
    headers
      .getSetCookie()
      .find((cookie) => cookie.includes('device'))
      ?.split(';')[0] ?? '',
})
const knownBrowser = async (email) =>
  deviceOf(await fetch(beckon.url + SIGN_IN_PATH, { method: 'POST', body: JSON.stringify({ email, password }) }))
const guess = (attempt) => limitAttempts(beckon.ctx, attempt, async () => false).catch((error) => error.code)
const failuresOf = async (id) =>
  (await beckon.admin.get(`/audit?type=person.sign_in_failed&person_id=${id}`)).body.items

test.each(['password', 'PassWord1!', '12345678', '87654321', 'aaaaaaaaaa', 'iloveyou', 'Ada@example.com'])(
  'the password %s is refused',
  async (common) => {
    expect((await join('ada@example.com', common)).body.errors).toMatchObject([{ path: 'password' }])
  },
)

test('a common password is refused at a change and a reset too, and spends no link', async () => {
  const { email } = (await join('reset@example.com')).body
  const { cookie } = await signInAt(beckon.url, { email, password })
  const change = { current_password: password, password: 'password123' }
  expect((await beckon.nobody.post('/password/change', change, { cookie })).status).toBe(422)
  const token = tokenOf(await createResetLink(beckon.ctx, email))
  expect((await beckon.nobody.post('/password/reset', { token, password: 'qwertyuiop' })).status).toBe(422)
  expect((await beckon.nobody.post('/password/reset', { token, password })).status).toBe(200)
})

test('a stranger at the same address is slowed and audited, and keeps no known device out', async () => {
  const { id, email } = (await join('target@example.com')).body
  await join('stranger@example.com')
  const [own, theirs] = [await knownBrowser(email), await knownBrowser('stranger@example.com')]
  const { token } = (await beckon.nobody.post('/login', { email, password })).body
  for (let n = 0; n < MAX_ATTEMPTS + 3; n++) await signInAt(beckon.url, { email, password: `mistyped ${n}` })

  const signIn = (headers) => signInAt(beckon.url, { email, password }, headers)
  const { status, cookie } = await signIn(own)
  expect(status).toBe(200)
  expect((await beckon.nobody.post('/login', { email, password, previous_token: token })).status).toBe(201)
  for (const headers of [{}, theirs, { cookie: `${own.cookie}0` }]) expect((await signIn(headers)).status).toBe(429)
  const borrowed = { email, password, previous_token: beckon.admin.secret }
  expect((await beckon.nobody.post('/login', borrowed)).status).toBe(429)

  const events = await failuresOf(id)
  expect(events.map(({ data }) => data.failures)).toEqual([MAX_ATTEMPTS, 1])
  expect(JSON.stringify(events)).not.toContain('mistyped')

  const changed = await beckon.nobody.post('/password/change', { current_password: password, password }, { cookie })
  for (let n = 0; n < MAX_ATTEMPTS; n++) await guess({ email, address: '127.0.0.1' })
  expect([(await signIn(own)).status, (await signIn(deviceOf(changed))).status]).toEqual([429, 200])
})

test('one address cannot use up another’s tries, and many together are limited too', async () => {
  const { id, email } = (await join('many@example.com')).body
  const results = []
  for (let n = 0; n < 2 * MAX_UNKNOWN_ATTEMPTS; n++) results.push(await guess({ email, address: 'one' }))
  expect(results.filter((result) => result === false)).toHaveLength(MAX_ATTEMPTS)
  for (let n = 0; n < MAX_UNKNOWN_ATTEMPTS; n++) results.push(await guess({ email, address: `other ${n}` }))
  expect(results.filter((result) => result === false)).toHaveLength(MAX_UNKNOWN_ATTEMPTS)
  expect(await failuresOf(id)).toHaveLength(6)
  for (let n = 0; n < MAX_ATTEMPTS; n++) expect(await guess({ email, device: 'laptop' })).toBe(false)
  expect(await guess({ email, device: 'laptop' })).toBe('rate_limited')
})

test('an unknown address, which may be a password, is not recorded', async () => {
  const before = await beckon.ctx.db.auditEvent.count()
  expect((await signInAt(beckon.url, { email: 'hunter2@example.com', password })).status).toBe(401)
  expect(await beckon.ctx.db.auditEvent.count()).toBe(before)
})
