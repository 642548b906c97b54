import type { Readable, Writable } from 'node:stream'
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server'
import { isJsonObject, parseJson, stringifyJson } from '../contract/json.ts'
import { unmarkText } from '../core/mcp/exact-numbers.ts'
import { splitLines } from '../server/host/split-lines.ts'

/** The SDK's own 10 MB would cut off a large file that a server and its client could exchange directly. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024

const NOT_JSON = 'This line is not JSON. Send one JSON-RPC message on each line.'
const NO_MESSAGE = 'This is not a JSON-RPC 2.0 message as MCP defines it. Check its jsonrpc, id, method and params.'
const NO_BATCHES = 'Batches are not supported, and nothing in this one ran. Send each message on a line of its own.'

/** Passes each message of `input` to the transport's listener, until `input` ends. The SDK's reader rounds numbers. */
export async function readMessages(
  input: Readable,
  transport: Transport,
  onUnreadable: (line: string, error: Error) => void,
): Promise<void> {
  for await (const lines of splitLines(input.setEncoding('utf8'), MAX_MESSAGE_BYTES))
    for (const line of lines.map((each) => each.trim()).filter(Boolean)) {
      let message: JSONRPCMessage
      try {
        message = parseJSONRPCMessage(parseJson(line))
      } catch (error) {
        onUnreadable(line, error as Error)
        continue
      }
      transport.onmessage?.(message)
    }
}

export const writeMessage = (output: Writable, message: object): Promise<void> =>
  new Promise((resolve, reject) =>
    output.write(`${unmarkText(stringifyJson(message))}\n`, (error) => (error ? reject(error) : resolve())),
  )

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

/** The reply to a line that holds no message. */
function refusalOf(line: string, error: Error): object {
  if (error instanceof SyntaxError) return failure(null, ProtocolErrorCode.ParseError, NOT_JSON)
  const sent: unknown = JSON.parse(line)
  if (!Array.isArray(sent)) return failure(requestIdOf(sent), ProtocolErrorCode.InvalidRequest, NO_MESSAGE)
  const refuse = (id: string | number | null): object => failure(id, ProtocolErrorCode.InvalidRequest, NO_BATCHES)
  const ids = sent.map(requestIdOf).filter((id) => id !== null)
  return ids.length > 0 ? ids.map(refuse) : refuse(null)
}

/** The line to an MCP client. What it cannot take is refused, where the SDK would leave the client waiting. */
export function stdioTransport(input: Readable = process.stdin, output: Writable = process.stdout): Transport {
  let closed = false
  function fail(error: Error): void {
    if (!closed) transport.onerror?.(error)
    void transport.close()
  }
  const transport: Transport = {
    async start() {
      output.on('error', fail)
      const refuse = (line: string, error: Error): void => void writeMessage(output, refusalOf(line, error)).catch(fail)
      readMessages(input, transport, refuse).then(transport.close, fail)
    },
    send: (message) => writeMessage(output, message),
    async close() {
      if (closed) return
      closed = true
      input.destroy()
      transport.onclose?.()
    },
  }
  return transport
}
