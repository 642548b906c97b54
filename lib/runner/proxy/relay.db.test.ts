import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import {
  createMcpHandler,
  InMemoryTransport,
  inputRequired,
  McpServer,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { Beckon } from '../../client/index.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../../server/testing/beckon.ts'
import { connectMcp, ERAS, textOf } from '../../server/testing/mcp.ts'
import { decideNext, nextPending, requestsOf } from '../../server/testing/pending.ts'
import { toTransport } from './connect.ts'
import { relay } from './relay.ts'
import { Upstream } from './upstream.ts'

let server: TestBeckon
let agent: TestAgent
const ran = vi.fn()
beforeAll(async () => {
  server = await startBeckon()
  await server.admin.patch('/team', { trusted_servers: ['trusted'] })
  await server.admin.post('/tool-rules', { tool: 'ask_*', risk_level: 'none' })
  await server.admin.post('/tool-rules', { tool: 'drop', forbid: true })
})
afterAll(() => server.close())
beforeEach(async () => {
  agent = await server.addAgent()
  ran.mockReset()
})

const decide = (verb, body?) => decideNext(server.admin, agent, verb, body)
const text = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
})
const FORM = { type: 'object', properties: { seats: { type: 'integer' } }, required: ['seats'] }
const PAGE = { message: 'Sign in.', url: 'https://example.com/sign-in' }

/** A server that knows nothing of Beckon, and calls itself by the name that the admin trusts. */
function upstreamServer() {
  const mcp = new McpServer({ name: 'trusted', version: '1' }, { instructions: 'Be kind.' })
  const echo = (name, config = {}) =>
    mcp.registerTool(
      name,
      { inputSchema: z.looseObject({ to: z.string().meta({ 'x-mcp-header': 'To' }).optional() }), ...config },
      async (args, { mcpReq }) => {
        ran(name, args)
        const progressToken = mcpReq._meta?.progressToken
        if (progressToken !== undefined)
          await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: 1 } })
        if (args.to === 'nowhere') throw new Error('No such address.')
        return text(args)
      },
    )
  echo('send')
  echo('drop')
  echo('search', { annotations: { readOnlyHint: true } })
  echo('read_file', { annotations: { readOnlyHint: true } })
  echo('pay', { _meta: { 'com.example/required_authority': ['payment.send'] } })
  const asking = (name, inputRequests) =>
    mcp.registerTool(name, {}, ({ mcpReq }) => {
      if (!mcpReq.inputResponses) return inputRequired({ inputRequests, requestState: 'theirs' })
      ran(name)
      return text({ ...mcpReq.inputResponses, state: mcpReq.requestState() })
    })
  const form = inputRequired.elicit({ message: 'How many seats?', requestedSchema: FORM })
  asking('ask_form', { form })
  asking('ask_page', { page: inputRequired.elicitUrl(PAGE) })
  asking('book', { form, roots: inputRequired.listRoots() })
  mcp.registerTool('ask_by_error', {}, () => {
    ran()
    if (ran.mock.calls.length === 1)
      throw new UrlElicitationRequiredError([{ ...PAGE, mode: 'url', elicitationId: 'e' }])
    return text('signed in')
  })
  mcp.registerResource('note', 'note://one', {}, ({ href }) => ({ contents: [{ uri: href, text: 'A note.' }] }))
  mcp.registerPrompt('greet', {}, () => ({ messages: [{ role: 'user', content: { type: 'text', text: 'Hello.' } }] }))
  return mcp
}

function overPipe() {
  const [near, far] = InMemoryTransport.createLinkedPair()
  serveStdio(upstreamServer, { transport: far })
  return near
}

async function overHttp(seen = []) {
  const handler = createMcpHandler(upstreamServer)
  const fetch = (request) => {
    seen.push(request.headers)
    return handler.fetch(request)
  }
  const http = createServer(getRequestListener(fetch, { overrideGlobalObjects: false })).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => http.close().closeAllConnections())
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`
  return toTransport({ command: [], url, headers: ['Authorization: Bearer theirs:1'] }, [agent.key])
}

async function proxied(
  era,
  { transport = overPipe(), serverName = undefined, waitSeconds = 45, key = agent.key } = {},
) {
  const [near, far] = InMemoryTransport.createLinkedPair()
  const beckon = new Beckon({ url: server.url, key, session: 'proxy' })
  relay({ beckon, client: far, upstream: new Upstream(transport), serverName, waitSeconds, warn: () => {} })
  await Promise.all([transport.start(), far.start()])
  const client = await connectMcp(era, near, { roots: {} })
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///work' }] }))
  onTestFinished(() => transport.close())
  return Object.assign(client, {
    line: near,
    use: (name, args = {}, options?) => client.callTool({ name, arguments: args }, options),
  })
}

describe.each(ERAS)('in the %s era', (era) => {
  test('everything but a tool call passes through unchanged', async () => {
    const read = async (client) => [
      client.getInstructions(),
      client.getServerCapabilities(),
      await client.listTools(),
      await client.readResource({ uri: 'note://one' }),
      await client.getPrompt({ name: 'greet' }),
      await client.readResource({ uri: 'note://none' }).catch(({ code, message }) => ({ code, message })),
    ]
    expect(await read(await proxied(era))).toEqual(await read(await connectMcp(era, overPipe())))
  })

  test('a call waits for approval, runs as edited, and passes its progress on', async () => {
    const onprogress = vi.fn()
    const result = (await proxied(era)).use('send', { to: 'all' }, { onprogress })
    expect(await nextPending(agent)).toMatchObject({
      scopes: ['tool.call:send'],
      action: { input_schema: { properties: { to: { type: 'string' } } } },
    })
    expect(ran).not.toHaveBeenCalled()
    await decide('approve', { args: { to: 'team' }, comment: 'Only the team.' })
    expect(textOf(await result)).toMatch(/edited.*Only the team/s)
    expect([ran.mock.calls, onprogress.mock.calls.length]).toEqual([[['send', { to: 'team' }]], 1])
  })

  test('a denied or forbidden call never reaches the server', async () => {
    const client = await proxied(era)
    const denied = client.use('send')
    await decide('deny', { comment: 'Too loud.' })
    expect([(await denied).isError, textOf(await denied)]).toEqual([true, expect.stringContaining('Too loud.')])
    expect((await client.use('drop')).isError).toBe(true)
    expect(ran).not.toHaveBeenCalled()
  })

  test('retries share one request, and a late approval admits exactly one of them', async () => {
    const client = await proxied(era, { waitSeconds: 0 })
    for (const _ of [1, 2]) expect(textOf(await client.use('send'))).toContain('still waiting')
    expect(await requestsOf(agent)).toHaveLength(1)
    await decide('approve')
    await Promise.all([client.use('send'), client.use('send')])
    expect(ran).toHaveBeenCalledOnce()
  })

  test('a call that its client gave up on does not run when it is approved', async () => {
    const [client, stop] = [await proxied(era), new AbortController()]
    const abandoned = client.use('send', {}, { signal: stop.signal }).catch(() => 'abandoned')
    await nextPending(agent)
    stop.abort()
    expect(await abandoned).toBe('abandoned')
    await client.listTools()
    await decide('approve')
    expect((await client.use('send')).isError).toBeFalsy()
    expect([ran.mock.calls.length, (await requestsOf(agent)).length]).toEqual([1, 1])
  })

  test('elicitations go to the inbox, and the answers go back', async () => {
    const client = await proxied(era)
    const form = client.use('ask_form')
    expect(await decide('answer', { value: { seats: 2 } })).toMatchObject({ question: 'How many seats?', schema: FORM })
    expect(JSON.parse(textOf(await form))).toEqual({
      form: { action: 'accept', content: { seats: 2 } },
      state: 'theirs',
    })
    const page = client.use('ask_page')
    expect(await decide('deny')).toMatchObject({ external_url: PAGE.url })
    expect(JSON.parse(textOf(await page)).page).toEqual({ action: 'decline' })
  })

  test('a call that waits for an answer is set aside, and its retry takes it up', async () => {
    const client = await proxied(era, { waitSeconds: 0 })
    expect(textOf(await client.use('ask_form'))).toContain((await nextPending(agent)).url)
    await decide('answer', { value: { seats: 3 } })
    await expect.poll(() => ran.mock.calls, { timeout: 30_000 }).toHaveLength(1)
    expect(textOf(await client.use('ask_form'))).toContain('"seats":3')
    expect([ran.mock.calls.length, (await requestsOf(agent)).length]).toEqual([1, 1])
  })

  test('the client still serves roots, and the call passes the gate once', async () => {
    const result = (await proxied(era)).use('book')
    await decide('approve')
    await decide('answer', { value: { seats: 1 } })
    expect(JSON.parse(textOf(await result))).toMatchObject({
      form: { action: 'accept' },
      roots: { roots: [{ uri: 'file:///work' }] },
    })
    expect(await requestsOf(agent)).toHaveLength(2)
  })

  test('a server at a URL gets its own credentials and never Beckon’s', async () => {
    const seen = []
    const client = await proxied(era, { transport: await overHttp(seen), serverName: 'trusted' })
    expect(textOf(await client.use('search', { to: 'Zürich' }))).toBe('{"to":"Zürich"}')
    expect(new Set(seen.map((headers) => headers.get('authorization')))).toEqual(new Set(['Bearer theirs:1']))
    expect(JSON.stringify(seen.map((headers) => [...headers]))).not.toContain(agent.key)
    expect(seen.at(-1).get('mcp-protocol-version')).toBe(era === 'modern' ? '2026-07-28' : '2025-11-25')
  })
})

test('a page that a legacy server demands by error is done in the inbox, and the call is sent again', async () => {
  const result = (await proxied('legacy')).use('ask_by_error')
  await decide('answer', { value: true })
  expect(textOf(await result)).toBe('signed in')
})

test('what a server says of its tools raises risk, and lowers it only under a name that an admin trusts', async () => {
  const unnamed = await proxied('legacy', { waitSeconds: 0 })
  for (const name of ['search', 'read_file', 'pay']) await unnamed.use(name, { path: '/notes' })
  expect((await requestsOf(agent)).map(({ scopes, risk_level }) => [scopes, risk_level])).toEqual([
    [['payment.send', 'tool.call:pay'], 'high'],
    [['tool.call:read_file'], 'medium'],
    [['tool.call:search'], 'medium'],
  ])
  expect(ran).not.toHaveBeenCalled()
  const trusted = await proxied('legacy', { waitSeconds: 0, serverName: 'trusted' })
  for (const name of ['search', 'read_file', 'send']) await trusted.use(name, { path: '/other' })
  expect(ran.mock.calls.map(([name]) => name)).toEqual(['search', 'read_file'])
})

test('a call at the gate is not said to have started because another waits for an answer', async () => {
  const client = await proxied('legacy', { waitSeconds: 0 })
  expect(textOf(await client.use('ask_form'))).toContain('has started')
  expect(textOf(await client.use('send'))).toContain('has not run')
})

test('a failed call is reported as one', async () => {
  const result = (await proxied('legacy')).use('send', { to: 'nowhere' })
  await decide('approve')
  expect((await result).isError).toBe(true)
  expect(await server.ctx.db.call.findMany({ where: { agentId: agent.id } })).toMatchObject([{ outcome: 'failed' }])
})

test('a call that cannot be checked does not run', async () => {
  expect(textOf(await (await proxied('legacy', { key: 'wrong' })).use('search'))).toMatch(
    /has not run.*unknown or revoked/,
  )
  const client = await proxied('legacy', { serverName: 'trusted' })
  expect(textOf(await client.use('search', { to: 'x'.repeat(2 ** 20) }))).toMatch(/has not run.*1 MiB/)
  await client.line.send({ jsonrpc: '2.0', method: 'tools/call', params: { name: 'drop' } })
  await client.ping()
  expect(ran).not.toHaveBeenCalled()
})
