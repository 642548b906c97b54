import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { createInterface } from 'node:readline'
import { PassThrough } from 'node:stream'
import { text } from 'node:stream/consumers'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { RunContext, tool } from '@openai/agents'
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { restBackend } from '../../cli/mcp.ts'
import { gateTools } from '../../client/adapters/openai-agents.ts'
import { Beckon } from '../../client/index.ts'
import { stdioTransport } from '../../runner/mcp-stdio.ts'
import { toTransport } from '../../runner/proxy/connect.ts'
import { relay } from '../../runner/proxy/relay.ts'
import { Upstream } from '../../runner/proxy/upstream.ts'
import { createMcpServer } from '../mcp/server.ts'
import { startBeckon, type TestAgent, type TestBeckon } from '../testing/beckon.ts'
import { nextPending } from '../testing/pending.ts'

// JSON is written and read as text here, so that nothing in the test can round it.
const ID = '1234567890123456789'
const NEXT_ID = '1234567890123456790'
const ARGS = `{"id":${ID},"rate":0.1234567890123456789,"far":1e400,"wei":1000000000000000000000}`

let server: TestBeckon
let agent: TestAgent
beforeAll(async () => {
  server = await startBeckon()
})
afterAll(() => server.close())
beforeEach(async () => {
  agent = await server.addAgent()
})

async function raw(who, path, body?, headers = {}) {
  const response = await fetch(`${server.url}/api${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${who.secret}`, 'content-type': 'application/json', ...headers },
    body,
  })
  return response.text()
}
const gate = (args) => raw(agent, '/v1/gate', `{"tool":"delete_message","call_id":"c","args":${args}}`)
const decide = async (verb, body = '{}') =>
  raw(server.admin, `/v1/requests/${(await nextPending(agent)).id}/${verb}`, body)

test('a call keeps its numbers on the card, in the reply, on the receipt and in the trail', async () => {
  await gate(ARGS)
  const { id } = await nextPending(agent)
  expect(await raw(server.admin, `/v1/requests/${id}`)).toContain(ARGS)
  const { result } = JSON.parse(await decide('approve'))
  expect(await gate(ARGS)).toContain(ARGS)
  expect(await raw(server.admin, `/v1/receipts/${result.consent_receipt.id}`)).toContain(ARGS)
  await server.runJobs()
  expect(await raw(server.admin, '/v1/audit')).toContain(`"id":${ID}`)
  expect(await raw(server.admin, '/v1/audit/export')).toContain(`"id":${ID}`)
})

test('an approval of one id does not allow its neighbour, and an edit to it is an edit', async () => {
  const action = `{"tool":"delete_message","args":{"id":${ID}}}`
  await raw(agent, '/v1/requests', `{"dimension":"authority","question":"Delete it?","action":${action}}`)
  await decide('approve')
  expect(JSON.parse(await gate(`{"id":${NEXT_ID}}`)).decision).toBe('pending')
  await decide('approve', '{"args":{"id":1234567890123456791}}')
  const reply = await gate(`{"id":${NEXT_ID}}`)
  expect(JSON.parse(reply)).toMatchObject({ decision: 'allow', edited: true })
  expect(reply).toContain('{"id":1234567890123456791}')
})

test('an answer is checked by all its digits, and a kept one comes back whole', async () => {
  const question = `{"dimension":"information","question":"Which?","topic":"id","options":[{"value":${ID},"label":"A"}]}`
  await raw(agent, '/v1/requests', question)
  expect(await decide('answer', `{"value":${NEXT_ID}}`)).toContain(`Must be ${ID}.`)
  expect(await decide('answer', `{"value":${ID},"remember":true}`)).toContain(`"value":${ID}`)
  const again = await raw(agent, '/v1/requests', question)
  expect(JSON.parse(again).status).toBe('answered')
  expect(again.slice(again.indexOf('"result"'))).toContain(`"value":${ID}`)
})

test('Beckon’s own fields take a number with too many digits, as C prints one', async () => {
  await raw(agent, '/v1/requests', '{"dimension":"information","question":"Which?","confidence":0.90000000000000002}')
  expect((await nextPending(agent)).confidence).toBe(0.9)
  expect(await gate(ID)).toContain('Must be a JSON object.')
  expect(await gate('{"n":1e99999999999999999999}')).toContain('more than 10000 digits')
})

test('a default that misses its pattern is named, and the schema is kept as it came', async () => {
  const schema = { properties: { 'a/b': { pattern: '^x', default: '' }, c: { pattern: '^x', default: 'x' } } }
  const { body } = await agent.post('/requests', { dimension: 'information', question: 'Which?', schema })
  expect(body).toMatchObject({ schema, findings: { unfit_defaults: ['/properties/a~1b'] } })
})

const rpc = (method, params) => `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}`
const HELLO = rpc(
  'initialize',
  '{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}',
)
const ASK = `"name":"human_ask","arguments":{"question":"Which?","schema":{"type":"integer","minimum":${ID}}}`
const MODERN = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

/** A client's end of a stdio line. It writes one line and gives the next that it reads. */
function line(serve) {
  const [input, output] = [new PassThrough(), new PassThrough()]
  const lines = createInterface(output)[Symbol.asyncIterator]()
  serve(stdioTransport(input, output))
  onTestFinished(() => void input.end())
  return async (sent) => {
    input.write(`${sent}\n`)
    return (await lines.next()).value
  }
}

const accept = 'application/json, text/event-stream'
const modern = { accept, 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'human_ask' }
test.each([
  ['legacy HTTP', () => raw(agent, '/mcp', rpc('tools/call', `{${ASK}}`), { accept })],
  ['modern HTTP', () => raw(agent, '/mcp', rpc('tools/call', `{${ASK},${MODERN}}`), modern)],
  [
    'stdio',
    async () => {
      const backend = restBackend({ url: server.url, secret: agent.key })
      const send = line((transport) => serveStdio(() => createMcpServer(backend, { offerPage: false }), { transport }))
      await send(HELLO)
      return send(rpc('tools/call', `{${ASK}}`))
    },
  ],
])('MCP over %s carries a number both ways', async (_, ask) => {
  const reply = ask()
  expect(await decide('answer', '{"value":1234567890123456788}')).toContain(`Must be ${ID} or more.`)
  await decide('answer', `{"value":${NEXT_ID}}`)
  expect(await reply).toContain(`"value":${NEXT_ID}`)
  expect(await reply).toContain(`\\"value\\":${NEXT_ID}`)
})

/** A server's reply that holds the request's own text. */
function echo(sent) {
  const { id, method } = JSON.parse(sent)
  const result = method === 'tools/list' ? '{"tools":[{"name":"send"}]}' : `{"content":[],"structuredContent":${sent}}`
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`
}

async function echoOverHttp(type, frame) {
  const http = createServer(async (request, response) => {
    response.writeHead(200, { 'content-type': type }).end(frame(echo(await text(request))))
  }).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => http.close().closeAllConnections())
  return { command: [], url: `http://127.0.0.1:${(http.address() as AddressInfo).port}` }
}

const ECHO_PROGRAM = `require('readline').createInterface(process.stdin).on('line', (sent) => console.log((${echo})(sent)))`
test.each([
  ['a command', () => ({ command: [process.execPath, '-e', ECHO_PROGRAM] })],
  ['JSON over HTTP', () => echoOverHttp('application/json', String)],
  ['events over HTTP', () => echoOverHttp('text/event-stream', (json) => `id: ${ID}\r\ndata: ${json}\r\n\r\n`)],
])('the proxy passes numbers whole to and from %s', async (_, target) => {
  const transport = toTransport({ headers: [], ...(await target()) }, [agent.key])
  const upstream = new Upstream(transport)
  await transport.start()
  onTestFinished(() => transport.close())
  const beckon = new Beckon({ url: server.url, key: agent.key, session: 'proxy' })
  const send = line((client) => {
    relay({ beckon, client, upstream, serverName: undefined, waitSeconds: 45, warn: () => {} })
    client.start()
  })
  const reply = send(rpc('tools/call', `{"name":"send","arguments":${ARGS}}`))
  expect(await decide('approve')).toContain(ARGS)
  expect(await reply).toContain(ARGS)
})

test('the client sends a bigint as a number, and rounds only a fraction that zod asks for', async () => {
  const beckon = new Beckon({ url: server.url, key: agent.key })
  const decision = beckon.gate({ tool: 'delete_message', args: { id: BigInt(ID) } })
  expect(await decide('approve')).toContain(`{"id":${ID}}`)
  expect(BigInt(String((await decision).args.id))).toBe(BigInt(ID))
  const reply = beckon.ask({ question: 'How much?', schema: z.number() })
  await decide('answer', '{"value":0.50000000000000000001}')
  expect((await reply).value).toBe(0.5)
})

test('a framework’s tool does not run with a number that the framework would round', async () => {
  const execute = vi.fn()
  const remove = tool({ name: 'remove', description: 'Removes.', parameters: z.object({ id: z.number() }), execute })
  const [gated] = gateTools([remove], { beckon: new Beckon({ url: server.url, key: agent.key }) })
  expect(await gated.invoke(new RunContext(), `{"id":${ID}}`)).toContain(`${ID} would be rounded`)
  const edited = gated.invoke(new RunContext(), '{"id":1}')
  await decide('approve', '{"args":{"id":0.12345678901234567890}}')
  expect(await edited).toContain('would be rounded')
  expect(execute).not.toHaveBeenCalled()
})
