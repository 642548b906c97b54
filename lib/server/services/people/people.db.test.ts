import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createInvitation } from '../../../contract/accounts.ts'
import { DAY_SECONDS } from '../../../contract/common.ts'
import { startBeckon, type TestBeckon, type TestPerson } from '../../testing/beckon.ts'
import { signInAt, tokenOf } from '../../testing/sign-in.ts'

const DAY_MS = DAY_SECONDS * 1000
let beckon: TestBeckon

beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

const putProfile = (by: TestPerson, id: string, body: unknown) => by.send('PUT', `/people/${id}/profile`, body)
const read = async (id: string) => (await beckon.admin.get(`/people/${id}`)).body
const inDays = (days: number) => new Date(beckon.ctx.now().getTime() + days * DAY_MS).toISOString()
const goAway = (person: TestPerson, standIn: { id: string }, more = {}) =>
  person.send('PUT', '/people/me/away', { until: inDays(1), stand_in_id: standIn.id, ...more })

async function updatesOf(personId: string) {
  const rows = await beckon.ctx.db.auditEvent.findMany({ where: { type: 'person.updated', personId } })
  return rows.map((row) => JSON.parse(row.body))
}

describe('profiles', () => {
  const capabilities = [{ topic: 'design', description: 'Judges wording' }]

  test('a member edits their own topics, and may send their authority back unchanged', async () => {
    const member = await beckon.addPerson('member', ['git.push', 'git.commit'])
    const body = { capabilities, information: [{ topic: ' billing ' }], authority: ['git.commit', 'Git.Push'] }
    expect((await putProfile(member, 'me', body)).body).toMatchObject({
      capabilities,
      information: [{ topic: 'billing', description: '' }],
      authority: ['git.push', 'git.commit'],
    })
    await putProfile(member, 'me', body)
    expect(await updatesOf(member.id)).toMatchObject([{ data: { changes: { capabilities: { to: capabilities } } } }])
    expect((await putProfile(member, 'me', { information: [] })).body).toMatchObject({ capabilities, information: [] })
  })

  test('a refusal changes nothing', async () => {
    const [member, auditor] = [await beckon.addPerson('member', ['git.push']), await beckon.addPerson('auditor')]
    const before = await read(member.id)
    const refusals = [
      await putProfile(member, 'me', { capabilities, authority: ['*'] }),
      await putProfile(member, beckon.admin.id, { capabilities }),
      await putProfile(auditor, 'me', { capabilities }),
      await member.patch('/people/me', { name: 'Boss', role: 'admin' }),
      await member.patch(`/people/${auditor.id}`, { active: false }),
      await (await beckon.addAgent()).get('/people'),
    ]
    expect(refusals.map((reply) => reply.status)).toEqual(Array(6).fill(403))
    const bad = await putProfile(beckon.admin, member.id, { capabilities, authority: ['git.push', 'git push'] })
    expect(bad.body.errors).toMatchObject([{ path: 'authority.1' }])
    expect((await putProfile(beckon.admin, 'per_unknown', {})).status).toBe(404)
    expect(await read(member.id)).toEqual(before)
    expect(await updatesOf(member.id)).toEqual([])
  })

  test('authority is stored in one spelling', async () => {
    const { id } = await beckon.addPerson('member')
    const authority = [' git.* ', 'filesystem.write:/repo//a/../', 'network.external:EXAMPLE.com', 'git.*:*']
    const { body } = await putProfile(beckon.admin, id, { authority })
    expect(body.authority).toEqual(['git.*', 'filesystem.write:/repo', 'network.external:example.com'])
  })

  test('the list pages through everyone once', async () => {
    const all = (await beckon.admin.get('/people')).body.items
    const first = (await beckon.admin.get('/people?limit=2')).body
    const rest = (await beckon.admin.get(`/people?cursor=${first.next_cursor}`)).body
    expect([...first.items, ...rest.items]).toEqual(all)
  })
})

test.each([
  ['loses the authority', (id: string) => putProfile(beckon.admin, id, { authority: ['git.commit'] })],
  ['becomes an auditor', (id: string) => beckon.admin.patch(`/people/${id}`, { role: 'auditor' })],
  ['is deactivated', (id: string) => beckon.admin.patch(`/people/${id}`, { active: false })],
])('a grant ends for good when its grantor %s', async (_, change) => {
  const member = await beckon.addPerson('member', ['git.*'])
  const agent = await beckon.addAgent()
  await member.post('/grants', { agent_id: agent.id, scopes: ['git.push'], lasts: 'standing' })
  const push = async (call_id: string) =>
    (await agent.post('/gate', { call_id, cwd: '/repo', tool: 'shell', args: { command: 'git push' } })).body.decision
  expect(await push('before')).toBe('allow')
  await change(member.id)
  await beckon.admin.patch(`/people/${member.id}`, { role: 'member', active: true })
  await putProfile(beckon.admin, member.id, { authority: ['git.*'] })
  expect(await push('after')).toBe('pending')
})

describe('roles', () => {
  test('deactivating ends sign-ins, tokens and invitations, and reactivating revives none', async () => {
    const credentials = { email: 'leaver@example.com', password: 'correct horse battery' }
    const accept = (url: string, email: string) =>
      beckon.nobody.post('/invitations/accept', { ...credentials, email, name: 'Leaver', token: tokenOf(url) })
    const invitation = await beckon.admin.call(createInvitation, { body: { role: 'admin' } })
    const { id } = (await accept(invitation.url, credentials.email)).body
    const { cookie } = await signInAt(beckon.url, credentials)
    const authorization = `Bearer ${(await beckon.nobody.post('/login', credentials)).body.token}`
    const wayBack = (await beckon.nobody.post('/invitations', { role: 'admin' }, { cookie })).body.url

    await beckon.admin.patch(`/people/${id}`, { active: false })
    expect(await signInAt(beckon.url, credentials)).toMatchObject({ status: 403, cookie: '' })
    expect((await beckon.nobody.post('/login', credentials)).status).toBe(403)
    expect((await accept(wayBack, 'again@example.com')).status).toBe(409)

    await beckon.admin.patch(`/people/${id}`, { active: true, role: 'member' })
    for (const headers of [{ cookie }, { authorization }] as Record<string, string>[])
      expect((await beckon.nobody.send('GET', '/people/me', undefined, headers)).status).toBe(401)
    expect((await signInAt(beckon.url, credentials)).status).toBe(200)
  })

  test('the last active admin stays, even when two demote each other at once', async () => {
    for (const change of [{ role: 'member' }, { active: false }])
      expect((await beckon.admin.patch('/people/me', change)).body.detail).toContain('last active admin')
    const second = await beckon.addPerson('admin')
    const replies = await Promise.all([
      beckon.admin.patch(`/people/${second.id}`, { role: 'member' }),
      second.patch(`/people/${beckon.admin.id}`, { role: 'member' }),
    ])
    expect(replies.map((reply) => reply.status).sort()).toEqual([200, 403])
    expect(await beckon.ctx.db.person.count({ where: { role: 'admin', active: true } })).toBe(1)
    await second.patch(`/people/${beckon.admin.id}`, { role: 'admin' })
  })
})

describe('being away', () => {
  test('lends all authority by default, and ends on return or at its time', async () => {
    const [person, standIn] = [await beckon.addPerson('member', ['git.*']), await beckon.addPerson('member')]
    expect((await goAway(person, standIn)).body.away).toMatchObject({ stand_in_id: standIn.id, scopes: ['git.*'] })
    expect((await standIn.send('DELETE', `/people/${person.id}/away`)).status).toBe(403)
    expect((await person.send('DELETE', '/people/me/away')).body.away).toBeNull()
    await goAway(person, standIn)
    expect(await updatesOf(person.id)).toHaveLength(3)
    beckon.advance(DAY_MS)
    expect((await read(person.id)).away).toBeNull()
  })

  test('needs a time ahead, another member, and authority of one’s own', async () => {
    const [person, standIn] = [await beckon.addPerson('member', ['git.push']), await beckon.addPerson('member')]
    const auditor = await beckon.addPerson('auditor')
    for (const until of [inDays(-1), inDays(366), 'soon'])
      expect((await goAway(person, standIn, { until })).body.errors).toMatchObject([{ path: 'until' }])
    for (const other of [person, auditor, { id: 'per_unknown' }])
      expect((await goAway(person, other)).body.errors).toMatchObject([{ path: 'stand_in_id' }])
    expect((await goAway(person, standIn, { scopes: ['git.*'] })).body.code).toBe('beyond_authority')
    await goAway(person, standIn)
    expect((await goAway(standIn, beckon.admin, { scopes: ['git.push'] })).body.code).toBe('beyond_authority')
  })

  test('the loan shrinks with the lender’s authority, never grows, and ends with the stand-in’s access', async () => {
    const person = await beckon.addPerson('member', ['git.*', 'infra.change'])
    const standIn = await beckon.addPerson('member')
    await goAway(person, standIn)
    const lentWith = async (authority: string[]) =>
      (await putProfile(beckon.admin, person.id, { authority })).body.away.scopes
    expect(await lentWith(['git.push', 'payment.send'])).toEqual(['git.push'])
    expect(await lentWith(['*'])).toEqual(['git.push'])
    await beckon.admin.patch(`/people/${standIn.id}`, { active: false })
    expect((await read(person.id)).away).toBeNull()
  })
})
