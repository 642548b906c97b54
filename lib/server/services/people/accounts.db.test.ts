import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createInvitation, logIn, SIGN_IN_PATH, SIGN_OUT_PATH } from '../../../contract/accounts.ts'
import { DEFAULT_AUTHORITY } from '../../../core/scopes/scopes.ts'
import { createApi } from '../../http/api.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { testClient } from '../../testing/http.ts'
import { signInAt, tokenOf } from '../../testing/sign-in.ts'
import { ATTEMPT_WINDOW_MS, MAX_ATTEMPTS } from './attempts.ts'
import { createFirstAdmin, createSetupLink } from './first-admin.ts'
import { createResetLink } from './passwords.ts'

const password = 'correct horse battery'
let beckon: TestBeckon
let joined = 0

beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const invite = (body = {}) => beckon.admin.call(createInvitation, { body })
const accept = (url: string, email: string) =>
  beckon.nobody.post('/invitations/accept', { token: tokenOf(url), name: 'Newcomer', email, password })
const me = (cookie: string) => beckon.nobody.send('GET', '/people/me', undefined, { cookie })
const statuses = (replies: { status: number }[]) => replies.map((reply) => reply.status).sort()
const events = (type: string, personId: string) => beckon.ctx.db.auditEvent.count({ where: { type, personId } })

async function join(role = 'member') {
  const { body } = await accept((await invite({ role })).url, `person${++joined}@example.com`)
  return { id: body.id, email: body.email, password }
}

test('there is one first admin, however many try at once and by whichever way', async () => {
  const fresh = await startBeckon()
  const { ctx, nobody } = fresh
  try {
    await ctx.db.token.deleteMany()
    await ctx.db.person.deleteMany()
    const [first, second] = [tokenOf(await createSetupLink(ctx)), tokenOf(await createSetupLink(ctx))]
    const account = { name: 'Admin', email: 'admin@example.com', password }
    expect((await nobody.post('/setup', { ...account, token: 'guess' })).status).toBe(404)
    expect((await nobody.post('/invitations/accept', { ...account, token: first })).status).toBe(404)
    await expect(createFirstAdmin(ctx, { ...account, password: 'short' })).rejects.toThrow('password: Use at least 8')

    const tries = [1, 2, 3].map((n) => createFirstAdmin(ctx, { ...account, email: ` Admin${n}@Example.com ` }))
    const won = (await Promise.allSettled(tries)).flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
    expect(won).toHaveLength(1)
    const { body } = await testClient(fresh.url, won[0]?.token).get('/people')
    expect(body.items).toMatchObject([{ role: 'admin', authority: ['*'], email: expect.stringMatching(/^admin\d@e/) }])
    for (const token of [first, second]) expect((await nobody.post('/setup', { ...account, token })).status).toBe(409)
    expect(await createSetupLink(ctx)).toBeNull()
  } finally {
    await fresh.close()
  }
})

describe('signing in', () => {
  test('ignores case and spaces in the address, is audited, and lasts until signing out', async () => {
    const person = await join()
    const { cookie, setCookie } = await signInAt(beckon.url, { email: ` ${person.email.toUpperCase()} `, password })
    expect(setCookie).toMatch(/HttpOnly; SameSite=Lax/)
    expect((await me(cookie)).body.id).toBe(person.id)
    expect((await me(cookie.replace('=', '=x'))).status).toBe(401)
    expect(await events('person.signed_in', person.id)).toBe(1)
    await fetch(beckon.url + SIGN_OUT_PATH, { method: 'POST', headers: { cookie } })
    expect((await me(cookie)).status).toBe(401)
  })

  test('another process accepts the cookie, and one behind https makes it Secure', async () => {
    const { email } = await join()
    const { cookie } = await signInAt(beckon.url, { email, password })
    expect((await createApi({ ...beckon.ctx }).request('/api/v1/people/me', { headers: { cookie } })).status).toBe(200)
    const publicUrl = 'https://beckon.example.com'
    const reply = await createApi({ ...beckon.ctx, publicUrl }).request(SIGN_IN_PATH, {
      method: 'POST',
      headers: { origin: publicUrl, host: 'upstream:4680' },
      body: JSON.stringify({ email, password }),
    })
    expect(reply.headers.get('set-cookie')).toMatch(/^__Secure-.*; Secure/)
  })

  test('a wrong password and an unknown address get the same reply', async () => {
    const wrong = await signInAt(beckon.url, { ...(await join()), password: 'not this one' })
    expect(wrong).toMatchObject({ status: 401, cookie: '' })
    expect(await signInAt(beckon.url, { email: 'unknown@example.com', password })).toEqual(wrong)
  })

  test.each(['sign-up/email', 'update-user', 'change-password', 'request-password-reset'])(
    '/api/auth/%s is closed',
    async (path) => {
      expect((await fetch(`${beckon.url}/api/auth/${path}`, { method: 'POST', body: '{}' })).status).toBe(404)
    },
  )

  test('guesses are limited whatever address they claim, in every process and by every way in', async () => {
    const [{ email }, other] = [await join(), await join()]
    const guesses = Array.from({ length: MAX_ATTEMPTS + 2 }, (_, n) =>
      signInAt(beckon.url, { email, password: `guess ${n}` }, { 'x-forwarded-for': `192.0.2.${n}` }),
    )
    expect(statuses(await Promise.all(guesses))).toEqual([...Array(MAX_ATTEMPTS).fill(401), 429, 429])
    const body = JSON.stringify({ email, password })
    const from = { incoming: { socket: { remoteAddress: '127.0.0.1' } } }
    const refused = await createApi({ ...beckon.ctx }).request(SIGN_IN_PATH, { method: 'POST', body }, from)
    expect(refused.status).toBe(429)
    expect((await beckon.nobody.post('/login', body)).body.detail).toContain('Try again in 15 min')
    expect((await signInAt(beckon.url, other)).status).toBe(200)
    const wait = Number(refused.headers.get('retry-after'))
    expect(wait).toBeLessThanOrEqual(ATTEMPT_WINDOW_MS / 1000)
    beckon.advance(wait * 1000)
    expect((await signInAt(beckon.url, { email, password })).status).toBe(200)
  })

  test('right passwords are never limited', async () => {
    const person = await join()
    const replies = await Promise.all(Array.from({ length: MAX_ATTEMPTS + 2 }, () => signInAt(beckon.url, person)))
    expect(new Set(statuses(replies))).toEqual(new Set([200]))
  })

  test('a cookie changes nothing from another origin', async () => {
    const person = await join()
    const { cookie } = await signInAt(beckon.url, person)
    const post = (headers: object) => beckon.nobody.post('/tokens', { name: 'x' }, { cookie, ...headers })
    const foreign: Record<string, string>[] = [
      { origin: 'https://example.com' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
      { 'sec-fetch-site': 'same-site' },
      { 'sec-fetch-site': 'cross-site', origin: beckon.url },
    ]
    for (const headers of foreign) {
      expect((await post(headers)).status).toBe(403)
      expect((await signInAt(beckon.url, person, headers)).status).toBe(403)
      const signOut = await fetch(beckon.url + SIGN_OUT_PATH, { method: 'POST', headers: { cookie, ...headers } })
      expect(signOut.status).toBe(403)
    }
    expect((await post({ origin: beckon.url, 'sec-fetch-site': 'same-origin' })).status).toBe(201)
    expect((await post({ authorization: 'Basic cHJveHk6cHJveHk=' })).status).toBe(201)
    expect((await post({ authorization: 'Bearer wrong' })).status).toBe(401)
  })
})

describe('invitations', () => {
  test('carry the default authority, survive being opened, and are used once even in a race', async () => {
    const { id, url } = await invite()
    const opened = await beckon.nobody.post('/links/inspect', { kind: 'invitation', token: tokenOf(url) })
    expect(opened.body).toEqual({ email: null, role: 'member', invited_by: beckon.admin.name })
    expect((await beckon.admin.get('/invitations')).body.items).toMatchObject([{ id }])
    const replies = await Promise.all([1, 2, 3, 4].map((n) => accept(url, `racer${n}@example.com`)))
    expect(statuses(replies)).toEqual([201, 409, 409, 409])
    const winner = replies.find((reply) => reply.status === 201)?.body
    expect(winner).toMatchObject({ role: 'member', authority: DEFAULT_AUTHORITY })
    expect(await events('person.joined', winner.id)).toBe(1)
    expect((await beckon.admin.get('/invitations')).body.items).toEqual([])
    expect((await beckon.admin.post(`/invitations/${id}/revoke`)).status).toBe(409)
  })

  test('a wrong or taken address does not spend the link', async () => {
    const bound = await invite({ email: 'Bound@example.com', role: 'auditor' })
    expect((await accept(bound.url, 'other@example.com')).body.errors).toMatchObject([{ path: 'email' }])
    expect((await accept(bound.url, 'BOUND@example.com ')).body).toMatchObject({ role: 'auditor', authority: [] })
    const open = await invite({ authority: ['Git.Push', 'git.push'] })
    expect((await accept(open.url, 'bound@EXAMPLE.com')).status).toBe(422)
    expect((await accept(open.url, 'free@example.com')).body.authority).toEqual(['git.push'])
  })

  test('expire, can be revoked, and are for admins to make', async () => {
    const [short, revoked] = [await invite({ ttl_seconds: 60 }), await invite()]
    const member = await beckon.addPerson('member')
    expect((await member.post('/invitations')).status).toBe(403)
    expect((await member.post(`/invitations/${revoked.id}/revoke`)).status).toBe(403)
    await beckon.admin.post(`/invitations/${revoked.id}/revoke`)
    beckon.advance(60_000)
    expect((await accept(short.url, 'late@example.com')).body.detail).toContain('expired')
    expect((await accept(revoked.url, 'late@example.com')).body.detail).toContain('withdrawn')
  })
})

describe('passwords', () => {
  test('a change needs the current one, and signs out every other browser', async () => {
    const person = await join('auditor')
    const [here, there] = [await signInAt(beckon.url, person), await signInAt(beckon.url, person)]
    const change = (current_password: string) =>
      beckon.nobody.post('/password/change', { current_password, password: 'a new password' }, { cookie: here.cookie })
    expect((await change('not this one')).body.errors).toMatchObject([{ path: 'current_password' }])
    expect((await change(password)).status).toBe(200)
    expect([(await me(here.cookie)).status, (await me(there.cookie)).status]).toEqual([200, 401])
    expect((await signInAt(beckon.url, person)).status).toBe(401)
    expect((await signInAt(beckon.url, { ...person, password: 'a new password' })).status).toBe(200)
  })

  test('only the newest reset link works, once, and using it ends all sign-ins', async () => {
    const person = await join()
    const { cookie } = await signInAt(beckon.url, person)
    const old = await createResetLink(beckon.ctx, person.email)
    const link = await createResetLink(beckon.ctx, ` ${person.email.toUpperCase()}`)
    const reset = (url: string) =>
      beckon.nobody.post('/password/reset', { token: tokenOf(url), password: 'remembered' })
    expect((await reset(old)).status).toBe(409)
    expect((await me(cookie)).status).toBe(200)
    expect(statuses(await Promise.all([reset(link), reset(link)]))).toEqual([200, 409])
    expect((await me(cookie)).status).toBe(401)
    expect((await signInAt(beckon.url, { ...person, password: 'remembered' })).status).toBe(200)
    expect(await events('person.password_changed', person.id)).toBe(1)
    await expect(createResetLink(beckon.ctx, 'unknown@example.com')).rejects.toThrow('Nobody here')
  })
})

test('a password buys a token, which only its holder can list and revoke', async () => {
  const { id, email } = await join('auditor')
  expect((await beckon.nobody.post('/login', { email, password: 'not this one' })).status).toBe(401)
  expect((await beckon.nobody.post('/login', { email: 'stranger@example.com', password })).status).toBe(401)
  const { token, ...listed } = await beckon.nobody.call(logIn, { body: { email, password } })
  const auditor = testClient(beckon.url, token)
  expect((await auditor.get('/tokens')).body.items).toEqual([listed])
  expect((await auditor.post('/tokens', { name: 'exports' })).status).toBe(201)
  expect((await beckon.admin.post(`/tokens/${listed.id}/revoke`)).status).toBe(404)
  expect((await auditor.post(`/tokens/${listed.id}/revoke`)).status).toBe(200)
  expect((await auditor.get('/tokens')).status).toBe(401)
  expect([await events('token.created', id), await events('token.revoked', id)]).toEqual([2, 1])
})

test('no password, token or link is stored or audited as it is', async () => {
  const { db } = beckon.ctx
  await beckon.nobody.call(logIn, { body: { email: (await join()).email, password } })
  const trail = (await db.auditEvent.findMany()).map((event) => event.body + event.text).join()
  const stored = JSON.stringify([await db.link.findMany(), await db.token.findMany(), await db.account.findMany()])
  expect(trail + stored).not.toMatch(new RegExp(`bk_(link|token)_|${password}`))
  expect(trail).not.toMatch(/[\da-f]{64}/)
})
