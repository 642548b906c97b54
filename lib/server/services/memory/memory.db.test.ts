import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { Beckon } from '../../../client/index.ts'
import { PROMPT_LIMIT, readContext, SKELETONS } from '../../../contract/context.ts'
import { createGrant, revokeGrant } from '../../../contract/grants.ts'
import { createMemory, forgetMemory, listMemories, updateMemory } from '../../../contract/memory.ts'
import { putProfile } from '../../../contract/people.ts'
import { answerRequest, createRequest } from '../../../contract/request-operations.ts'
import type { NewRequest } from '../../../contract/requests.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../testing/beckon.ts'

let beckon: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  beckon = await startBeckon()
})
beforeEach(async () => {
  await beckon.ctx.db.memory.deleteMany()
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

const REGION = { topic: 'staging-region', question: 'Which region should staging use?' }
const ask = (fields: Partial<NewRequest> = {}) =>
  agent.call(createRequest, { body: { dimension: 'information', ...REGION, ...fields } })
const keep = (fields: object = {}) =>
  beckon.admin.call(createMemory, { body: { kind: 'preference', ...REGION, value: 'eu', ...fields } })
const kept = async (query = {}) => (await beckon.admin.call(listMemories, { query })).items
const prompt = async (query = {}) => (await agent.call(readContext, { query })).prompt

describe('memory', () => {
  test('answers another agent’s repeat, whatever its case and spacing, and counts it', async () => {
    const { id } = await ask()
    await beckon.admin.call(answerRequest, { params: { id }, body: { value: 'eu', remember: true } })
    agent = await beckon.addAgent()
    const repeat = await ask({ topic: 'Staging-Region', question: '  which REGION\r\nshould\u00a0staging   use? ' })
    expect(repeat.result).toMatchObject({ value: 'eu', provenance: { source: 'memory', actor_id: beckon.admin.id } })
    expect(await kept()).toMatchObject([{ hits: 1, author: { id: beckon.admin.id } }])
  })

  test('keeps no credential, and masks one that is already kept', async () => {
    const token = `ghp_${'a1'.repeat(18)}`
    const refused = { code: 'invalid', message: expect.stringContaining('holds a credential') }
    await expect(keep({ value: token })).rejects.toMatchObject(refused)
    const { id } = await keep()
    const change = beckon.admin.call(updateMemory, { params: { id }, body: { value: { password: 'red' } } })
    await expect(change).rejects.toMatchObject(refused)
    const asked = await ask({ topic: 'pin', schema: { type: 'string', format: 'password' } })
    const answer = (remember) =>
      beckon.admin.call(answerRequest, { params: { id: asked.id }, body: { value: '4711', remember } })
    await expect(answer(true)).rejects.toMatchObject(refused)
    expect((await answer(false)).status).toBe('answered')

    await beckon.ctx.db.memory.update({ where: { id }, data: { value: JSON.stringify(`Use ${token}`) } })
    expect(await prompt()).toContain('Use [masked]')
  })

  test('leaves another question, another topic, and a value that does not fit, to a person', async () => {
    await keep()
    for (const fields of [{ question: 'Which region?' }, { topic: 'prod-region' }, { options: ['us', 'ap'] }])
      expect((await ask(fields)).status).toBe('pending')
    expect(await kept()).toMatchObject([{ hits: 0 }])
  })

  test.each([false, 0, null, { replicas: 3 }])('keeps the JSON type of %j', async (value) => {
    await keep({ value })
    expect(await ask({ schema: true })).toMatchObject({ status: 'answered', result: { value } })
  })

  test('an expired answer is listed but unused, until a new answer replaces it', async () => {
    await keep({ ttl_seconds: 60 })
    beckon.advance(61_000)
    expect(await prompt()).not.toContain(REGION.topic)
    const { id, status } = await ask()
    expect(status).toBe('pending')
    await beckon.admin.call(answerRequest, { params: { id }, body: { value: 'us', remember: { kind: 'constraint' } } })
    expect(await kept()).toMatchObject([{ value: 'us', kind: 'constraint', expires_at: null }])
  })

  test('whoever changes what it says becomes its author, and the trail never holds the value', async () => {
    const params = { id: (await keep({ value: 'first-value', ttl_seconds: 600 })).id }
    const member = await beckon.addPerson('member')
    const rekinded = await member.call(updateMemory, { params, body: { kind: 'fact' } })
    expect(rekinded).toMatchObject({ author: { id: beckon.admin.id }, expires_at: expect.any(String) })
    await member.call(updateMemory, { params, body: { value: 'second-value', ttl_seconds: null } })
    expect((await ask()).result).toMatchObject({ value: 'second-value', provenance: { actor_id: member.id } })
    expect(await member.call(forgetMemory, { params })).toMatchObject({ expires_at: null })
    expect((await ask()).status).toBe('pending')
    expect((await member.send('DELETE', `/memories/${params.id}`)).status).toBe(404)

    const events = await beckon.ctx.db.auditEvent.findMany({
      where: { body: { contains: params.id } },
      orderBy: { id: 'asc' },
    })
    expect(events.map(({ type }) => type)).toEqual([
      'memory.kept',
      'memory.updated',
      'memory.updated',
      'memory.forgotten',
    ])
    expect(events.map(({ body, text }) => body + text).join()).not.toMatch(/first-value|second-value/)
  })

  test('adding or editing never overwrites another answer; notes may share a topic', async () => {
    const body = { kind: 'fact', ...REGION, value: 'eu' }
    const racing = await Promise.all([1, 2, 3].map(() => beckon.admin.post('/memories', body)))
    expect(racing.map(({ status }) => status).sort()).toEqual([201, 409, 409])
    await keep({ question: null })
    const note = await keep({ question: null })
    const clash = await beckon.admin.patch(`/memories/${note.id}`, { question: REGION.question.toUpperCase() })
    expect(clash).toMatchObject({ status: 409, body: { errors: [{ path: 'question' }] } })
    expect(await kept()).toHaveLength(3)
  })

  test('agents and auditors cannot write it, and bad input names its field', async () => {
    const { id } = await keep()
    for (const caller of [agent, await beckon.addPerson('auditor')]) {
      expect((await caller.post('/memories', { kind: 'fact', topic: 't', value: 1 })).status).toBe(403)
      expect((await caller.patch(`/memories/${id}`, { value: 1 })).status).toBe(403)
      expect((await caller.send('DELETE', `/memories/${id}`)).status).toBe(403)
    }
    const { body } = await beckon.admin.post('/memories', { kind: 'authority', topic: ' ', ttl: 5 })
    expect(body.errors.map(({ path }: { path: string }) => path).sort()).toEqual(['kind', 'topic', 'ttl', 'value'])
  })

  test('is searched by text, in which % is only a character', async () => {
    await keep()
    await keep({ kind: 'constraint', topic: 'budget', question: null, value: 'At most 5% over' })
    for (const query of [{ q: '%' }, { q: 'BUDGET' }, { kind: 'constraint' }])
      expect((await kept(query)).map(({ topic }) => topic)).toEqual(['budget'])
  })
})

describe('the context', () => {
  const grant = (scope: string, terms: object, agent_id = agent.id) =>
    beckon.admin.call(createGrant, { body: { agent_id, scopes: [scope], lasts: 'standing', ...terms } })

  test('has the owner first, nobody who cannot answer, and the kept answers', async () => {
    const [owner, auditor] = [await beckon.addPerson('member', ['git.*']), await beckon.addPerson('auditor')]
    const information = [{ topic: 'billing', description: 'Knows the pricing history' }]
    await owner.call(putProfile, { params: { id: 'me' }, body: { information } })
    await keep()
    agent = await beckon.addAgent({}, owner)
    const context = await agent.call(readContext, {})
    expect(context.people[0]).toMatchObject({ id: owner.id, information, authority: ['git.*'] })
    expect(context.people.map(({ id }) => id)).not.toContain(auditor.id)
    expect(context.prompt).toContain('Knows: "billing" ("Knows the pricing history")')
    expect(context.prompt).toContain('- preference on "staging-region", asked "Which region should staging use?": "eu"')
  })

  test('has only the grants that hold in this session now', async () => {
    await grant('git.commit', {})
    await grant('git.push', { lasts: 'session', session: 'one' })
    await grant('infra.change', { lasts: 'session', session: 'two' })
    await grant('payment.send', {}, (await beckon.addAgent()).id)
    await grant('database.write', { ttl_seconds: 1 })
    await beckon.admin.call(revokeGrant, { params: { id: (await grant('release.publish', {})).id } })
    beckon.advance(2000)
    const context = await new Beckon({ url: beckon.url, key: agent.key, session: 'one' }).context()
    expect(context.grants.flatMap(({ scopes }) => scopes)).toEqual(['git.push', 'git.commit'])
    expect(context.prompt.split('(volatile)')[1]?.match(/^- "[\w.]+"/gm)).toEqual(['- "git.push"', '- "git.commit"'])
    expect((await agent.call(readContext, {})).grants.flatMap(({ scopes }) => scopes)).toEqual(['git.commit'])
  })

  test('changes nothing, and starts no session', async () => {
    const counts = () => Promise.all([beckon.ctx.db.session.count(), beckon.ctx.db.auditEvent.count()])
    const before = await counts()
    await prompt({ session: 'unseen' })
    expect(await counts()).toEqual(before)
  })

  test('under a flood of answers keeps constraints first, and counts what it left out', async () => {
    await keep({ kind: 'constraint', topic: 'freeze', question: null, value: 'No deploys on Fridays' })
    const now = beckon.ctx.now()
    const fields = {
      kind: 'fact',
      value: JSON.stringify('x'.repeat(90)),
      authorId: beckon.admin.id,
      createdAt: now,
      updatedAt: now,
    }
    const data = Array.from({ length: 500 }, (_, n) => ({
      ...fields,
      id: `mem_z${n}`,
      matchKey: `${n}`,
      topic: `t${n}`,
    }))
    await beckon.ctx.db.memory.createMany({ data })
    for (const skeleton of SKELETONS) {
      const text = await prompt({ skeleton })
      expect(text.length).toBeLessThan(PROMPT_LIMIT)
      expect(text).toContain('## Kept answers (lasting)\n- constraint on "freeze"')
      expect(text).toContain(`Left out for length: ${500 - (text.match(/^- fact/gm)?.length ?? 0)} of the kept answers`)
    }
  })

  test('tells a paused agent so, and refuses a person or an unknown skeleton', async () => {
    await beckon.admin.patch(`/agents/${agent.id}`, { paused: true })
    expect(await prompt()).toContain('You are paused')
    expect((await beckon.admin.get('/context')).status).toBe(403)
    expect((await agent.get('/context?skeleton=nope')).body).toMatchObject({
      status: 422,
      errors: [{ path: 'skeleton' }],
    })
  })
})
