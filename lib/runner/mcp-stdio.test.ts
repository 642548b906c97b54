import { PassThrough, Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { stdioTransport } from './mcp-stdio.ts'

const ping = (id: unknown) => ({ jsonrpc: '2.0', id, method: 'ping', params: { text: '한\u2028' } })
const NOTICE = { jsonrpc: '2.0', method: 'notifications/initialized' }
const refused = (id: unknown, code: number, why: RegExp) => ({
  jsonrpc: '2.0',
  id,
  error: { code, message: expect.stringMatching(why) },
})

/** What is passed on and what is written back, when `sent` arrives a byte at a time. */
async function exchange(sent: string) {
  const bytes = [...Buffer.from(sent)].map((byte) => Buffer.of(byte))
  const output = new PassThrough()
  const transport = stdioTransport(Readable.from(bytes, { objectMode: false }), output)
  const passed: unknown[] = []
  transport.onmessage = (message) => passed.push(message)
  transport.onerror = (error) => passed.push(error)
  transport.onclose = () => output.end()
  await transport.start()
  const lines = (await text(output)).split('\n').filter(Boolean)
  return { passed, replies: lines.map((line) => JSON.parse(line)) }
}

test.each([
  ['a batch', [ping(1), NOTICE, ping('b')], [refused(1, -32600, /Batches/), refused('b', -32600, /Batches/)]],
  ['a batch with no request', [NOTICE], refused(null, -32600, /Batches/)],
  ['an empty batch', [], refused(null, -32600, /Batches/)],
  ['a request whose params are a list', { ...ping(7), params: [] }, refused(7, -32600, /not a JSON-RPC/)],
  ['a response with no result', { jsonrpc: '2.0', id: 7 }, refused(null, -32600, /not a JSON-RPC/)],
  ['null', null, refused(null, -32600, /not a JSON-RPC/)],
  ['broken JSON', undefined, refused(null, -32700, /not JSON/)],
])('%s is refused, and the next message is served', async (_, sent, reply) => {
  const lines = `${JSON.stringify(sent) ?? '{"jsonrpc'}\n${JSON.stringify(ping(9))}\n`
  expect(await exchange(lines)).toEqual({ passed: [ping(9)], replies: [reply] })
})

test('a BOM, CRLF and blank lines change nothing', async () => {
  const lines = `\uFEFF${JSON.stringify(ping(1))}\r\n\r\n${JSON.stringify(NOTICE)}\r\n`
  expect(await exchange(lines)).toEqual({ passed: [ping(1), NOTICE], replies: [] })
})
