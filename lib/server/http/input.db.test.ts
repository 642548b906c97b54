import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startBeckon, type TestAgent, type TestBeckon } from '../testing/beckon.ts'
import { ROUTES } from './routes/index.ts'

let beckon: TestBeckon
let agent: TestAgent

beforeAll(async () => {
  beckon = await startBeckon()
  agent = await beckon.addAgent()
})
afterAll(() => beckon.close())

const ask = (fields = {}) => agent.post('/requests', { dimension: 'information', question: 'Which?', ...fields })

describe('null', () => {
  test('for an optional field is the same as leaving it out, at any depth', async () => {
    const { status, body } = await ask({ topic: null, schema: null, options: [{ value: null, label: null }, 'b'] })
    expect([status, body.options, 'topic' in body]).toEqual([201, [{ value: null }, 'b'], false])
    const answer = { value: null, comment: null, remember: null }
    expect((await beckon.admin.post(`/requests/${body.id}/answer`, answer)).body.status).toBe('answered')
  })

  test('stays inside arguments and schemas', async () => {
    const call = { call_id: 'a', tool: 'lookup', args: { page: null }, session: null, confidence: null }
    expect((await agent.post('/gate', call)).body.args).toEqual({ page: null })
    const schema = { type: ['string', 'null'], default: null }
    expect((await ask({ schema, urgency: null })).body.schema).toEqual(schema)
  })

  test('does not excuse a required or a misspelt field', async () => {
    const { body } = await ask({ question: null, topik: null, context: null })
    expect(body.errors.map(({ path }) => path)).toEqual(['question', 'topik'])
  })

  test('is read the same way over MCP', async () => {
    const params = { name: 'human_profile', arguments: { session: null } }
    const reply = await fetch(`${beckon.url}/api/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${agent.key}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    })
    expect(await reply.text()).toContain('structuredContent')
  })
})

describe('a query', () => {
  test('with a misspelt or repeated name is refused, with the names that there are', async () => {
    expect((await agent.get('/requests?staus=pending')).body).toMatchObject({
      status: 422,
      errors: [{ path: 'staus', message: expect.stringContaining('status') }],
    })
    expect((await agent.get('/requests?status=denied&status=pending')).status).toBe(422)
    expect((await beckon.admin.get('/team?paused=true')).status).toBe(422)
  })

  test('takes a cursor only from the same list in the same order', async () => {
    await Promise.all([ask(), ask(), beckon.addAgent()])
    const first = (await agent.get('/requests?limit=1')).body
    const second = (await agent.get(`/requests?limit=1&cursor=${first.next_cursor}`)).body
    expect(second.items[0].id < first.items[0].id).toBe(true)
    const audit = (await beckon.admin.get('/audit?limit=1')).body.next_cursor
    const lists = ROUTES.map(({ operation }) => operation).filter(
      ({ path, query }) => query?.shape.cursor && !path.includes(':') && path !== '/requests',
    )
    for (const path of [
      ...lists.map(({ path }) => `${path}?cursor=${first.next_cursor}`),
      `/requests?cursor=${agent.id}`,
      `/requests?cursor=${first.next_cursor.slice(0, -1)}`,
      `/audit?order=oldest&cursor=${audit}`,
    ])
      expect((await beckon.admin.get(path)).body.errors, path).toMatchObject([{ path: 'cursor' }])
  })

  test('takes a time as Python writes it', async () => {
    const { status, body } = await beckon.admin.get('/audit?from=2020-01-01T00:00Z&to=2999-01-01 09:00:00.123456+0900')
    expect([status, body.items.length > 0]).toEqual([200, true])
  })
})
