import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'

const MINUTE = 60_000
let beckon: TestBeckon

beforeAll(async () => {
  beckon = await startBeckon()
})
// Each test starts with a team of one admin, who is at work.
beforeEach(async () => {
  await beckon.ctx.db.person.updateMany({ where: { id: { not: beckon.admin.id } }, data: { active: false } })
  await beckon.admin.send('DELETE', '/people/me/away')
})
afterAll(() => beckon.close())

const member = (...authority) => beckon.addPerson('member', authority)
const read = async ({ id }, reader = beckon.admin) => (await reader.get(`/requests/${id}`)).body
const holders = async (request) => (await read(request)).assignee_ids.sort()
const handOn = ({ id }, to, more = {}) => beckon.admin.post(`/requests/${id}/assign`, { to: to.id, ...more })
const DEPLOY = { dimension: 'authority', scopes: ['ship.it'] }

async function ask(owner, fields = {}) {
  const agent = await beckon.addAgent({}, owner)
  const { body } = await agent.post('/requests', { dimension: 'information', question: 'Which region?', ...fields })
  return { ...body, asker: agent }
}

async function goAway(person, standIn, minutes = 600, more = {}) {
  const until = new Date(beckon.ctx.now().getTime() + minutes * MINUTE).toISOString()
  expect((await person.send('PUT', '/people/me/away', { until, stand_in_id: standIn.id, ...more })).status).toBe(200)
}

async function pass(minutes) {
  beckon.advance(minutes * MINUTE)
  await beckon.runJobs()
}

describe('escalation while an admin is away', () => {
  test.each([{}, DEPLOY])('goes to their stand-in, and to them on their return: %j', async (fields) => {
    const [owner, standIn] = [await member('ship.*'), await member()]
    await goAway(beckon.admin, standIn, 60)
    const request = await ask(owner, fields)
    await pass(16)
    expect(await holders(request)).toEqual([standIn.id])
    await pass(45)
    expect(await holders(request)).toEqual([beckon.admin.id])
  })

  test('does not go back to whoever ignored it', async () => {
    const [owner, standIn] = [await member(), await member()]
    const request = await ask(owner)
    await pass(16)
    await goAway(beckon.admin, standIn)
    expect(await holders(request)).toEqual([standIn.id])
  })

  test('goes on once there is someone to go to', async () => {
    const [owner, standIn] = [await member('ship.*'), await member()]
    await goAway(beckon.admin, standIn, 60, { scopes: ['git.*'] })
    const request = await ask(owner, DEPLOY)
    await pass(16)
    expect(await holders(request)).toEqual([owner.id])
    await pass(45)
    expect(await holders(request)).toEqual([beckon.admin.id])
  })
})

describe('an absence', () => {
  test('that runs out returns requests, and is recorded', async () => {
    const [owner, standIn] = [await member('ship.*'), await member()]
    const [own, handed] = [await ask(owner, DEPLOY), await ask(beckon.admin)]
    await handOn(handed, owner)
    await goAway(owner, standIn, 5)
    expect([await holders(own), await holders(handed)]).toEqual([[standIn.id], [standIn.id]])
    await pass(6)
    expect([await holders(own), await holders(handed)]).toEqual([[owner.id], [owner.id]])
    const [event] = (await beckon.admin.get(`/audit?type=person.updated&person_id=${owner.id}`)).body.items
    expect(event).toMatchObject({ actor: { type: 'system' }, data: { changes: { away: { to: null } } } })
  })

  test('of the stand-in too passes a question on, and an approval to someone who holds it', async () => {
    const [owner, standIn, third] = [await member('ship.*'), await member(), await member()]
    await goAway(owner, standIn)
    await goAway(standIn, third)
    expect(await holders(await ask(owner))).toEqual([third.id])
    expect(await holders(await ask(owner, DEPLOY))).toEqual([beckon.admin.id])
    await goAway(third, owner)
    expect(await holders(await ask(owner))).toEqual([beckon.admin.id])
  })

  test('leaves a request for two with two people who can sign', async () => {
    await beckon.admin.patch('/team', { two_person_scopes: ['pay.out'] })
    const other = await member('pay.*')
    await goAway(other, beckon.admin)
    const request = await ask(beckon.admin, { dimension: 'authority', scopes: ['pay.out'] })
    expect(await holders(request)).toEqual([beckon.admin.id, other.id])
    await beckon.admin.post(`/requests/${request.id}/approve`)
    expect((await handOn(request, beckon.admin)).body.detail).toContain('already counts')
  })
})

describe('a change of the team', () => {
  test('a new topic draws the questions that wait, escalated or not, and a removed one lets them go', async () => {
    const [owner, expert] = [await member(), await member()]
    const escalated = await ask(owner, { topic: 'tax' })
    await pass(16)
    const waiting = await ask(owner, { topic: 'tax' })
    await expert.send('PUT', '/people/me/profile', { information: [{ topic: 'Tax' }] })
    expect([await holders(escalated), await holders(waiting)]).toEqual([[expert.id], [expert.id]])
    await expert.send('PUT', '/people/me/profile', { information: [] })
    expect(await holders(waiting)).toEqual([owner.id])
  })

  test('a newcomer gets what was waiting for their authority', async () => {
    await beckon.admin.patch('/team', { two_person_scopes: ['pay.out'] })
    const request = await ask(beckon.admin, { dimension: 'authority', scopes: ['pay.out'] })
    const { url } = (await beckon.admin.post('/invitations', { role: 'member', authority: ['pay.*'] })).body
    const token = new URL(url).searchParams.get('token')
    const joining = { token, name: 'New', email: 'new@example.com', password: 'a quiet harbour at dawn' }
    const { body } = await beckon.nobody.post('/invitations/accept', joining)
    expect(await holders(request)).toEqual([beckon.admin.id, body.id])
  })
})

describe('handing on', () => {
  test('carries a note that people see and the agent does not, and ends a snooze', async () => {
    const [request, other] = [await ask(beckon.admin), await member()]
    await other.post(`/requests/${request.id}/snooze`, { until: request.expires_at })
    await handOn(request, other, { comment: 'You set this up.' })
    expect(await read(request, other)).toMatchObject({
      hand_over: { by: { id: beckon.admin.id }, comment: 'You set this up.' },
      viewer: { mine: true, snoozed_until: null },
    })
    expect(JSON.stringify(await read(request, request.asker))).not.toContain('You set this up.')
  })

  test('to someone who is away reaches their stand-in, or is refused', async () => {
    const [away, standIn] = [await member('ship.*'), await member()]
    await goAway(away, standIn, 60, { scopes: ['ship.other'] })
    expect((await handOn(await ask(beckon.admin), away)).body.assignee_ids).toEqual([standIn.id])
    expect((await handOn(await ask(beckon.admin, DEPLOY), away)).body.detail).toContain('is away')
  })
})
