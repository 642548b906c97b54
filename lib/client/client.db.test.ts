import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { z as z3 } from 'zod/v3'
import { startBeckon, type TestAgent, type TestBeckon } from '../server/testing/beckon.ts'
import { decideNext, nextPending, requestsOf } from '../server/testing/pending.ts'
import { Beckon, guard, NotAllowedError } from './index.ts'

let server: TestBeckon
let agent: TestAgent
let beckon: Beckon
beforeAll(async () => {
  server = await startBeckon()
})
afterAll(() => server.close())
beforeEach(async () => {
  agent = await server.addAgent()
  beckon = new Beckon({ url: server.url, key: agent.key, session: 'run' })
})
afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

const decide = (verb, body?) => decideNext(server.admin, agent, verb, body)
const PUSH = { name: 'push', required_authority: ['git.push'] }

/** A client whose calls all reach Beckon, but whose replies are lost wherever `loses` says so. */
async function behindFaultyLine(loses: (path: string) => boolean, options = {}) {
  const line = createServer(async (request, response) => {
    const { method, url = '', headers } = request
    const body = method === 'GET' ? undefined : await buffer(request)
    const lost = loses(url)
    const reply = await fetch(server.url + (lost ? url.replace(/wait=[\d.]+/, '') : url), { method, headers, body })
    if (lost) response.destroy()
    else response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') }).end(await reply.text())
  }).listen(0, '127.0.0.1')
  await once(line, 'listening')
  onTestFinished(() => line.close().closeAllConnections())
  return new Beckon({ url: `http://127.0.0.1:${(line.address() as AddressInfo).port}`, key: agent.key, ...options })
}

describe('asking', () => {
  test('a zod schema is sent as JSON Schema, and its transforms are applied to the answer', async () => {
    const schema = z.object({ replicas: z.int().min(1), day: z.iso.date().transform((day) => new Date(day)) })
    const reply = beckon.ask({ question: 'When?', schema })
    const request = await decide('answer', { value: { replicas: 3, day: '2027-01-02' }, comment: 'Early.' })
    expect(request).toMatchObject({ session: 'run', schema: { properties: { day: { format: 'date' } } } })
    expect(await reply).toMatchObject({
      status: 'answered',
      approved: false,
      comment: 'Early.',
      value: { replicas: 3, day: new Date('2027-01-02') },
    })
  })

  test('a no, an expiry and a cancellation are results', async () => {
    const declined = beckon.ask({ question: 'Which?', options: ['a', { value: 2 }] })
    await decide('deny', { comment: 'Not now.' })
    expect(await declined).toMatchObject({ status: 'denied', value: null, comment: 'Not now.' })
    expect(await beckon.ask({ question: 'Quick?', timeout_ms: 1000 })).toMatchObject({ status: 'expired', value: null })
    expect(await (await beckon.askLater({ question: 'Never mind?' })).cancel()).toMatchObject({ status: 'cancelled' })
  })

  test('aborting withdraws the request, also while it is being sent', async () => {
    const [waiting, sending] = [new AbortController(), new AbortController()]
    const first = beckon.ask({ question: 'One?' }, { signal: waiting.signal, onPending: () => waiting.abort('enough') })
    const second = beckon.ask({ question: 'Two?' }, { signal: sending.signal })
    sending.abort('enough')
    expect(await Promise.allSettled([first, second])).toEqual(Array(2).fill({ status: 'rejected', reason: 'enough' }))
    expect((await requestsOf(agent)).map(({ status }) => status)).toEqual(['cancelled', 'cancelled'])
  })

  test('a handle is rebuilt from its id, and cancelling too late gives the answer', async () => {
    const { id } = await beckon.askLater({ question: 'How many?', schema: z.int() })
    const handle = new Beckon({ url: server.url, key: agent.key }).handle(id, z.int())
    expect(await handle.check()).toBeNull()
    await decide('answer', { value: 0 })
    expect(await handle.cancel()).toMatchObject({ id, status: 'answered', value: 0 })
  })

  test('lost replies neither ask twice nor end the wait', async () => {
    let calls = 0
    const reply = (await behindFaultyLine(() => ![3, 6].includes(++calls))).ask({ question: 'Once?' })
    await decide('answer', { value: 'yes' })
    expect(await reply).toMatchObject({ value: 'yes' })
    expect(await requestsOf(agent)).toHaveLength(1)
  })

  test('sending gives up after the retry time', async () => {
    const down = await behindFaultyLine(() => true, { retrySeconds: 0 })
    await expect(down.ask({ question: 'Anyone?' })).rejects.toMatchObject({ code: 'unavailable' })
  })

  test.each([
    [{ question: ' ' }, /question: Must not be blank/],
    [{ question: 'When?', schema: z.date() }, /schema: Date cannot be represented/],
    [{ question: 'Old?', schema: z3.string() }, /not a zod 4 schema/],
  ])('bad input names its field', async (question, message) => {
    await expect(beckon.ask(question)).rejects.toThrow(message)
  })

  test('settings that cannot work are refused at once', () => {
    vi.stubEnv('BECKON_KEY', '')
    expect(() => new Beckon()).toThrow(/set BECKON_KEY/)
    expect(() => new Beckon({ key: 'k', url: 'localhost:4680' })).toThrow(/Check BECKON_URL/)
  })

  test('an approved action is let through the gate once, as edited', async () => {
    const consent = beckon.consent({ question: 'Deploy?', action: { tool: 'deploy', args: { to: 'prod' } } })
    await decide('approve', { args: { to: 'staging' } })
    const { approved, args, consent_receipt } = await consent
    expect({ approved, args, consent_receipt }).toMatchObject({
      approved: true,
      args: { to: 'staging' },
      consent_receipt: { jws: expect.any(String) },
    })
    expect(await beckon.explain({ tool: 'deploy', args })).toMatchObject({ decision: 'allow' })
    expect(await beckon.gate({ tool: 'deploy', args })).toMatchObject({ decision: 'allow' })
    expect(await beckon.gate({ tool: 'deploy', args }, { waitSeconds: 0 })).toMatchObject({ decision: 'pending' })
    expect(await beckon.endSession()).toEqual({ ended: true })
  })
})

describe('guard', () => {
  const outcomes = async () =>
    (await server.ctx.db.call.findMany({ where: { agentId: agent.id }, orderBy: { id: 'asc' } })).map(
      (call) => call.outcome,
    )

  test('waits for approval, runs the edit, and reports the outcome', async () => {
    vi.stubEnv('BECKON_URL', server.url)
    vi.stubEnv('BECKON_KEY', agent.key)
    const push = vi.fn(({ branch }) => `pushed ${branch}`)
    const result = guard(push, { ...PUSH, input_schema: z.object({ branch: z.string() }) })({ branch: 'main' })
    expect(await nextPending(agent)).toMatchObject({
      scopes: ['git.push'],
      action: { input_schema: { type: 'object' } },
    })
    expect(push).not.toHaveBeenCalled()
    await decide('approve', { args: { branch: 'topic' } })
    expect(await result).toBe('pushed topic')
    expect(await outcomes()).toEqual(['ok'])
  })

  test.each(['Rebase first.', 'no'])('a denial throws what the person said (%s), and nothing runs', async (comment) => {
    const push = vi.fn()
    const result = beckon
      .guard(push, PUSH)()
      .catch((error) => error)
    await decide('deny', { comment })
    expect(await result).toBeInstanceOf(NotAllowedError)
    expect((await result).message).toContain(`The person said: ${comment}`)
    expect(push).not.toHaveBeenCalled()
  })

  test('every argument is shown, and untouched ones keep their types', async () => {
    const result = beckon.guard((tags: Set<string>, at: Date) => [tags.size, at.getTime()], PUSH)(
      new Set(['v1']),
      new Date(0),
    )
    const { action } = await decide('approve')
    expect(action.args).toEqual({ arguments: [['v1'], '1970-01-01T00:00:00.000Z'] })
    expect(await result).toEqual([1, 0])
  })

  test('arguments changed during the wait do not run', async () => {
    const args = { branch: 'topic' }
    const result = beckon.guard(({ branch }) => branch, PUSH)(args)
    args.branch = 'main'
    await decide('approve')
    expect(await result).toBe('topic')
  })

  test('a failure is reported, whatever its text, and thrown as it was', async () => {
    const error = new Error('bad \0 byte \ud800')
    const result = beckon
      .guard(() => Promise.reject(error), PUSH)()
      .catch((thrown) => thrown)
    await decide('approve')
    expect(await result).toBe(error)
    expect(await outcomes()).toEqual(['failed'])
  })

  test('with Beckon unreachable it tries once and does not run', async () => {
    const [push, loses] = [vi.fn(), vi.fn(() => true)]
    await expect((await behindFaultyLine(loses)).guard(push, PUSH)()).rejects.toMatchObject({ code: 'unavailable' })
    expect([push.mock.calls.length, loses.mock.calls.length]).toEqual([0, 1])
  })

  test('once waiting it outlasts an outage, and a lost report does not hide the result', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
    let calls = 0
    const client = await behindFaultyLine((path) => [2, 3].includes(++calls) || path.includes('outcomes'))
    const result = client.guard(() => 'pushed', PUSH)()
    await decide('approve')
    expect(await result).toBe('pushed')
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('did not record the outcome'))
  })

  test('aborting withdraws the request', async () => {
    const stop = new AbortController()
    const push = beckon.guard(vi.fn(), { ...PUSH, signal: stop.signal, onPending: () => stop.abort() })
    await expect(push()).rejects.toMatchObject({ name: 'AbortError' })
    expect(await requestsOf(agent)).toMatchObject([{ status: 'cancelled' }])
  })

  test('a function with no name and no scopes is refused', () => {
    expect(() => beckon.guard(() => 1)).toThrow(/has no name/)
  })
})
