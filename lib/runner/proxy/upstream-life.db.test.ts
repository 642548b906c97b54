import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, createServer as createSocketServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { InMemoryTransport } from '@modelcontextprotocol/server'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { Beckon } from '../../client/index.ts'
import { startBeckon, type TestBeckon } from '../../server/testing/beckon.ts'
import { connectMcp, textOf } from '../../server/testing/mcp.ts'
import { nextPending, requestsOf } from '../../server/testing/pending.ts'
import { toTransport } from './connect.ts'
import { relay } from './relay.ts'
import { Upstream } from './upstream.ts'

let server: TestBeckon
beforeAll(async () => {
  server = await startBeckon()
  await server.admin.post('/tool-rules', { tool: 'free_*', risk_level: 'none' })
})
afterAll(() => server.close())

const DONE = { result: { content: [{ type: 'text', text: 'Done.' }] } }
const HELLO = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }

/** A server with sessions, behind the proxy. `replies` answers by method. */
async function proxied(replies = {}, waitSeconds = 45) {
  const [sessions, heard] = [new Set(), []]
  const http = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const { id, method, params } = JSON.parse(await text(request))
    const session = method === 'initialize' ? `s${heard.length}` : request.headers['mcp-session-id']
    if (method === 'initialize') sessions.add(session)
    if (!sessions.has(session)) return response.writeHead(404).end()
    heard.push(method)
    if (id === undefined) return response.writeHead(202).end()
    const all = { initialize: () => ({ result: HELLO }), 'tools/list': () => ({ result: { tools: [] } }), ...replies }
    response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': session })
    response.end(JSON.stringify({ jsonrpc: '2.0', id, ...(all[method]?.(params) ?? DONE) }))
  }).listen(0, '127.0.0.1')
  await once(http, 'listening')
  const agent = await server.addAgent()
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`
  const transport = toTransport({ command: [], url, headers: [] }, [])
  const [near, far] = InMemoryTransport.createLinkedPair()
  const beckon = new Beckon({ url: server.url, key: agent.key, session: 'proxy' })
  const upstream = new Upstream(transport)
  relay({ beckon, client: far, upstream, serverName: undefined, waitSeconds, warn: () => {} })
  await Promise.all([transport.start(), far.start()])
  const client = await connectMcp('legacy', near)
  onTestFinished(() => transport.close().then(() => http.close().closeAllConnections()))
  return { agent, sessions, heard, transport, use: (name) => client.callTool({ name, arguments: {} }) }
}

test('an expired session is begun again once, and each call runs once', async () => {
  const { sessions, heard, use } = await proxied()
  await use('free_a')
  for (const _ of [1, 2]) {
    sessions.clear()
    heard.length = 0
    expect((await Promise.all([use('free_a'), use('free_b')])).map(textOf)).toEqual(['Done.', 'Done.'])
    const expected = ['initialize', 'notifications/initialized', 'tools/call', 'tools/call']
    expect(heard.filter((method) => method !== 'tools/list')).toEqual(expected)
  }
})

test('a page that the server finds done leaves the inbox, and the call goes on', async () => {
  const page = { mode: 'url', elicitationId: 'e', message: 'Sign in.', url: 'https://example.com/sign-in' }
  const replies = [{ error: { code: -32042, message: 'Sign in.', data: { elicitations: [page] } } }]
  const { agent, transport, use } = await proxied({ 'tools/call': () => replies.shift() })
  const result = use('free_a')
  await nextPending(agent)
  transport.onmessage({ jsonrpc: '2.0', method: 'notifications/elicitation/complete', params: { elicitationId: 'e' } })
  expect(textOf(await result)).toBe('Done.')
  expect(await requestsOf(agent)).toMatchObject([{ status: 'cancelled' }])
})

test('an empty cursor leads on, and a tool is destructive unless it says otherwise', async () => {
  const tools = [
    { name: 'silent' },
    { name: 'writes', annotations: { readOnlyHint: false } },
    { name: 'adds', annotations: { destructiveHint: false } },
  ]
  const list = ({ cursor }) => ({ result: cursor === '' ? { tools } : { tools: [], nextCursor: '' } })
  const { agent, use } = await proxied({ 'tools/list': list }, 0)
  for (const { name } of tools) await use(name)
  const risks = (await requestsOf(agent)).map(({ action, risk_level }) => [action.tool, risk_level])
  expect(Object.fromEntries(risks)).toEqual({ silent: 'high', writes: 'high', adds: 'medium' })
})

test.each([
  ['waits for it', '"$0" -e "$1" "$2"; true'],
  ['has left', '"$0" -e "$1" "$2" > /dev/null &'],
])('a stubborn server ends with the proxy, behind a shell that %s', async (_, line) => {
  const witness = createSocketServer().listen(0, '127.0.0.1')
  await once(witness, 'listening')
  const script = `process.on('SIGTERM', () => {}); net.connect(process.argv[1], '127.0.0.1').on('close', process.exit).resume()`
  const port = String((witness.address() as AddressInfo).port)
  const transport = toTransport(
    { command: ['sh', '-c', `${line}\ncat`, process.execPath, script, port], headers: [] },
    [],
  )
  await transport.start()
  const [socket] = await once(witness, 'connection')
  onTestFinished(() => void witness.close() || void socket.destroy())
  const closed = once(socket.resume(), 'close')
  await transport.close()
  expect(await closed).toEqual([false])
})
