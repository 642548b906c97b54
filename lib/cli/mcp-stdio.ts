import { Readable, type Writable } from 'node:stream'
import { deserializeMessage, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { isJsonObject } from '../contract/common.ts'
import { splitLines } from './split-lines.ts'

/** The SDK's own 10 MB would cut off a large file that a server and its client could exchange directly. */
export const MAX_MESSAGE_BYTES = 256 * 1024 * 1024

const NOT_JSON = 'This line is not JSON. Send one JSON-RPC message on each line.'
const NO_MESSAGE = 'This is not a JSON-RPC 2.0 message as MCP defines it. Check its jsonrpc, id, method and params.'
const NO_BATCHES = 'Batches are not supported, and nothing in this one ran. Send each message on a line of its own.'

/** Only a request's id: that of a response is the other side's own. */
function requestIdOf(message: unknown): string | number | null {
  const id = isJsonObject(message) && 'method' in message ? message.id : null
  return typeof id === 'string' || typeof id === 'number' ? id : null
}

const failure = (id: string | number | null, code: number, message: string): object => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
})

/** The reply to a line that holds no message; null for one that does. */
function refusalOf(line: string): object | null {
  try {
    deserializeMessage(line)
    return null
  } catch (error) {
    if (error instanceof SyntaxError) return failure(null, ProtocolErrorCode.ParseError, NOT_JSON)
  }
  const sent: unknown = JSON.parse(line)
  if (!Array.isArray(sent)) return failure(requestIdOf(sent), ProtocolErrorCode.InvalidRequest, NO_MESSAGE)
  const refuse = (id: string | number | null): object => failure(id, ProtocolErrorCode.InvalidRequest, NO_BATCHES)
  const ids = sent.map(requestIdOf).filter((id) => id !== null)
  return ids.length > 0 ? ids.map(refuse) : refuse(null)
}

async function* messagesOf(input: Readable, output: Writable): AsyncGenerator<string> {
  for await (const lines of splitLines(input.setEncoding('utf8'), MAX_MESSAGE_BYTES))
    for (const line of lines.map((each) => each.trim()).filter(Boolean)) {
      const refusal = refusalOf(line)
      if (refusal) output.write(`${JSON.stringify(refusal)}\n`)
      else yield `${line}\n`
    }
}

/** The line to an MCP client. What it cannot take is refused, where the SDK would leave the client waiting. */
export const stdioTransport = (
  input: Readable = process.stdin,
  output: Writable = process.stdout,
): StdioServerTransport =>
  new StdioServerTransport(Readable.from(messagesOf(input, output)), output, { maxBufferSize: MAX_MESSAGE_BYTES })
