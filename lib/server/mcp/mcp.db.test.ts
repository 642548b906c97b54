import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { TOOL_TEXTS } from '../../contract/mcp-tools.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../testing/beckon.ts'
import { connectMcp, ERAS, mcpOverHttp, textOf } from '../testing/mcp.ts'
import { decideNext, requestsOf } from '../testing/pending.ts'

let server: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  server = await startBeckon()
})
afterAll(() => server.close())
beforeEach(async () => {
  agent = await server.addAgent()
})

async function connect(era, { key = agent.key, query = '', capabilities = {} } = {}) {
  const client = await connectMcp(era, mcpOverHttp(server.url, key, query), capabilities)
  onTestFinished(() => client.close())
  // The client checks results against the output schemas that it has listed.
  await client.listTools()
  return Object.assign(client, { use: (name, args) => client.callTool({ name, arguments: args }) })
}

describe.each(ERAS)('the %s era', (era) => {
  test('lists tools that every client can load', async () => {
    const client = await connect(era)
    const { tools } = await client.listTools()
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(TOOL_TEXTS.map(({ name }) => name)))
    for (const { title, description, inputSchema, outputSchema, annotations, _meta } of tools) {
      expect([title, outputSchema, annotations, _meta]).not.toContain(undefined)
      expect(Buffer.byteLength(description)).toBeLessThan(2000)
      expect(Object.keys(inputSchema).filter((keyword) => /^(any|one|all)Of$/.test(keyword))).toEqual([])
    }
    expect(Buffer.byteLength(client.getInstructions())).toBeLessThan(2000)
  })

  test('a model reports its finished turn, and gets its owner’s reply once', async () => {
    const client = await connect(era)
    expect(textOf(await client.use('human_report', { state: 'finished' }))).toContain('session:')
    const report = { session: 'run', title: 'Tidy', state: 'finished', message: 'Done' }
    const { id, state } = (await client.use('human_report', report)).structuredContent
    expect(state).toBe('finished')
    const waiting = client.use('human_messages', { session: 'run' })
    await server.admin.post(`/sessions/${id}/messages`, { text: 'More' })
    expect((await waiting).structuredContent).toMatchObject({ items: [{ text: 'More' }] })
    const again = await client.use('human_messages', { session: 'run', wait_seconds: 0 })
    expect(again.structuredContent).toEqual({ items: [] })
  })

  test('a pending question is joined by its repeat, and human_wait gets the answer', async () => {
    const client = await connect(era)
    const question = { question: 'Which?', options: ['eu', { value: 7 }], wait_seconds: 0 }
    const first = await client.use('human_ask', question)
    expect(first.structuredContent).toMatchObject({
      status: 'pending',
      result: null,
      next: expect.stringContaining('human_wait'),
    })
    expect(JSON.parse(textOf(first))).toEqual(first.structuredContent)
    const { request_id } = first.structuredContent
    expect((await client.use('human_ask', { ...question, wait_seconds: 0.01 })).structuredContent).toMatchObject({
      request_id,
    })
    const waited = client.use('human_wait', { request_id })
    await decideNext(server.admin, agent, 'answer', { value: 7 })
    expect((await waited).structuredContent).toMatchObject({
      status: 'answered',
      result: { value: 7, approved: false },
    })
  })

  test('human_consent gives a receipt for a yes, and a no is not an error', async () => {
    const client = await connect(era)
    const yes = client.use('human_consent', { question: 'Push?', scopes: ['git.push'] })
    await decideNext(server.admin, agent, 'approve')
    expect((await yes).structuredContent.result).toMatchObject({
      approved: true,
      consent_receipt: { id: expect.any(String) },
    })
    const no = client.use('human_consent', { question: 'Publish?', scopes: ['release.publish'] })
    await decideNext(server.admin, agent, 'deny')
    expect(await no).toMatchObject({ structuredContent: { status: 'denied', result: { approved: false } } })
    expect((await no).isError).toBeFalsy()
  })

  test('a mistake is a tool result that names the field, and asks nobody', async () => {
    const client = await connect(era)
    for (const [name, args, message] of [
      ['human_ask', {}, 'question: Required.'],
      ['human_ask', { question: 'Q', timeout: 5 }, 'timeout: Unknown field.'],
      ['human_ask', { question: 'Q', dimension: 'authority' }, 'use human_consent'],
      ['human_ask', { question: 'a\0b' }, 'question: The text holds a NUL'],
      ['human_ask', { question: 'Q', context: '\ud800' }, 'context: The text holds half of a surrogate'],
      ['human_ask', { question: 'Q', schema: { type: 'colour' } }, 'schema.type'],
      ['human_consent', { question: 'Q' }, 'scopes'],
      ['human_wait', { request_id: 'req_none' }, 'Check the id'],
    ]) {
      const result = await client.use(name, args)
      expect([result.isError, textOf(result)]).toEqual([true, expect.stringContaining(message)])
    }
    expect(await requestsOf(agent)).toEqual([])
  })

  test('another agent’s request cannot be waited for', async () => {
    const asked = await (await connect(era)).use('human_ask', { question: 'Mine?', wait_seconds: 0 })
    const other = await connect(era, { key: (await server.addAgent()).key })
    expect(textOf(await other.use('human_wait', { request_id: asked.structuredContent.request_id }))).toContain(
      'Not found',
    )
  })

  test('the tool, the resource and the prompt give REST’s context', async () => {
    await agent.post('/gate', { call_id: '1', session: 'a b', tool: 'read_file', args: { path: '/a' } })
    await server.admin.post('/grants', {
      agent_id: agent.id,
      scopes: ['team.only_here'],
      lasts: 'session',
      session: 'a b',
    })
    const client = await connect(era)
    const { prompt, grants } = (await agent.get('/context?session=a%20b')).body
    expect(prompt).toContain('team.only_here')
    expect((await client.use('human_profile', { session: 'a b' })).structuredContent).toMatchObject({ grants })
    const read = async (uri) => (await client.readResource({ uri })).contents[0].text
    expect(await read('beckon://context?session=a%20b')).toContain('team.only_here')
    expect(await read('beckon://context')).not.toContain('team.only_here')
    const { messages } = await client.getPrompt({ name: 'human_context', arguments: { session: 'a b' } })
    expect(messages[0].content.text).toContain('team.only_here')
    expect((await client.getPrompt({ name: 'human_context' })).messages).toHaveLength(1)
  })
})

test('a client of the 1.x SDK is served too', async () => {
  const client = new OldClient({ name: 'test', version: '1' })
  const requestInit = { headers: { authorization: `Bearer ${agent.key}` } }
  await client.connect(new OldTransport(new URL('/api/mcp', server.url), { requestInit }))
  onTestFinished(() => client.close())
  await client.listTools()
  const reply = client.callTool({ name: 'human_ask', arguments: { question: 'Name?' } })
  await decideNext(server.admin, agent, 'answer', { value: 'Beckon' })
  expect((await reply).structuredContent).toMatchObject({ result: { value: 'Beckon' } })
})

test('the page is offered where asked for and possible, and accepting it approves nothing', async () => {
  const consent = { question: 'Push?', scopes: ['git.push'], wait_seconds: 0.01 }
  const capabilities = { elicitation: { url: {} } }
  const offered = vi.fn(() => ({ action: 'accept' }))
  for (const [era, query] of [
    ['modern', ''],
    ['legacy', '?offer_page=true'],
    ['modern', '?offer_page=true'],
  ]) {
    const client = await connect(era, { query, capabilities })
    client.setRequestHandler('elicitation/create', offered)
    expect((await client.use('human_consent', consent)).structuredContent).toMatchObject({ status: 'pending' })
  }
  const requests = await requestsOf(agent)
  expect(offered.mock.calls.map(([{ params }]) => params.url)).toEqual(requests.map(({ url }) => url))
})

describe('the endpoint', () => {
  const LIST = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })
  const post = (body, headers = {}) =>
    fetch(`${server.url}/api/mcp`, {
      method: 'POST',
      body,
      headers: {
        authorization: `Bearer ${agent.key}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...headers,
      },
    })

  test('takes only an agent’s key', async () => {
    const replies = [
      await fetch(`${server.url}/api/mcp`, { method: 'POST', body: LIST }),
      await post(LIST, { authorization: 'Bearer wrong' }),
      await post(LIST, { authorization: `Bearer ${server.admin.secret}` }),
    ]
    for (const { status, headers } of replies)
      expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer'])
  })

  test('refuses another site’s pages', async () => {
    expect((await post(LIST, { origin: 'https://example.com' })).status).toBe(403)
    expect((await post(LIST, { origin: server.url })).status).toBe(200)
  })

  test.each([
    ['broken JSON', '{"jsonrpc', 400],
    ['an empty body', '', 400],
    ['null', 'null', 400],
    ['a body over 1 MiB', JSON.stringify('x'.repeat(1024 * 1024)), 413],
  ])('answers %s with a JSON-RPC error', async (_, body, status) => {
    const reply = await post(body)
    expect([reply.status, (await reply.json()).error.code]).toEqual([status, expect.any(Number)])
  })
})
