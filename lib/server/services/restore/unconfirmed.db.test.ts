import { afterAll, beforeAll, expect, test } from 'vitest'
import { UNFINISHED_RESTORE } from '../../db/backup/load.ts'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { testClient } from '../../testing/http.ts'
import { signInAt, tokenOf } from '../../testing/sign-in.ts'
import { createResetLink } from '../people/passwords.ts'
import { confirmAsOperator } from '../people/unconfirmed.ts'
import { finishRestore } from './finish.ts'

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

test('after a restore nothing works until it is confirmed, and what is rejected ends for good', async () => {
  const { ctx, admin, nobody } = beckon
  const setPassword = async (email, password) =>
    nobody.post('/password/reset', { token: tokenOf(await createResetLink(ctx, email)), password })
  const old = { email: admin.email, password: 'the password of that day' }
  await setPassword(old.email, old.password)
  const oldToken = testClient(beckon.url, (await nobody.post('/login', old)).body.token)
  const [kept, gone] = [await beckon.addPerson('member'), await beckon.addPerson('member')]
  const [agent, leaked] = [await beckon.addAgent({}, kept), await beckon.addAgent({}, kept)]
  const addChannel = async () =>
    (await oldToken.post('/channels', { kind: 'webhook', url: `${beckon.url}/unused` })).body
  const [channel, dropped] = [await addChannel(), await addChannel()]
  const question = (await agent.post('/requests', { dimension: 'information', question: 'Which host?' })).body
  await ctx.db.$executeRawUnsafe(`CREATE TABLE ${UNFINISHED_RESTORE} AS SELECT 'then' AS backup_made_at`)
  await finishRestore(ctx)

  const statuses = (...callers) => Promise.all(callers.map(async (caller) => (await caller.get('/requests')).status))
  expect(await statuses(oldToken, kept, gone, agent, leaked)).toEqual([401, 401, 401, 401, 401])
  expect(await signInAt(beckon.url, old)).toMatchObject({ status: 401, detail: expect.stringContaining('restored') })
  expect(await ctx.db.channel.count({ where: { enabled: true } })).toBe(0)
  await expect(confirmAsOperator(ctx, [kept.email, 'typo@example.com'])).rejects.toThrow('nothing was changed')

  await setPassword(admin.email, 'the password of today')
  const { token } = (await nobody.post('/login', { email: admin.email, password: 'the password of today' })).body
  const back = testClient(beckon.url, token)
  const { items } = (await back.get('/team/unconfirmed')).body
  expect(items.map(({ kind }) => kind).join()).toBe('person,person,agent,agent,token,token,channel,channel')
  const [keptToken, goneToken] = items.filter(({ kind }) => kind === 'token').map(({ id }) => id)

  const assignees = async () => (await back.get(`/requests/${question.id}`)).body.assignee_ids
  expect(await assignees()).toEqual([admin.id])
  await back.post('/team/unconfirmed/confirm', { ids: [kept.id, goneToken, agent.id, channel.id] })
  expect(await statuses(oldToken, kept, gone, agent, leaked)).toEqual([401, 401, 401, 200, 401])
  expect(await assignees()).toEqual([kept.id])
  const left = await back.post('/team/unconfirmed/reject', { ids: [gone.id, leaked.id, dropped.id, agent.id] })
  expect(left.body.items).toMatchObject([{ id: keptToken }])
  expect(await confirmAsOperator(ctx, ['*'])).toMatchObject({ confirmed: [{ id: keptToken }], left: [] })
  expect(await statuses(oldToken, kept, gone, agent, leaked)).toEqual([401, 200, 401, 200, 401])
  expect(await ctx.db.channel.findMany()).toMatchObject([{ id: channel.id, enabled: true }])
  expect((await back.get('/audit?type=team.access_confirmed')).body.items).toHaveLength(6)
})
