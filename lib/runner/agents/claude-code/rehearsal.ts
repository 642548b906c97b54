import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { JsonObject } from '../../../contract/common.ts'
import { objectOf } from '../../../contract/json.ts'
import { runOn } from '../../connect/canaries.ts'
import { attempt } from '../../facts/real-path.ts'

// Claude Code starts its sandbox only for a model's call. So a listener plays the model: no account is used.

/** The events of one reply, which calls the shell with `input`, or else ends the turn. */
function replyWith(input: JsonObject | null): JsonObject[] {
  const usage = { input_tokens: 1, output_tokens: 1 }
  const message = { id: crypto.randomUUID(), type: 'message', role: 'assistant', model: 'none', content: [], usage }
  const content_block = input
    ? { type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {} }
    : { type: 'text', text: '' }
  const delta = input
    ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
    : { type: 'text_delta', text: 'Done.' }
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: input ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
}

export async function runInOwnSandbox(input: JsonObject): Promise<string> {
  let output: string | undefined
  const model = createServer(async (request, response) => {
    const { tools, messages } = objectOf(await text(request).then((body) => attempt(() => JSON.parse(body))))
    if (!Array.isArray(messages)) return void response.writeHead(404).end('{}')
    const blocks = messages.flatMap((message) => objectOf(message).content).map(objectOf)
    const result = blocks.find(({ type }) => type === 'tool_result')?.content
    if (result)
      output = [result]
        .flat()
        .map((part) => objectOf(part).text ?? part)
        .join('\n')
    const isDue = output === undefined && Array.isArray(tools) && tools.length > 0
    const events = replyWith(isDue ? input : null).map(
      (each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`,
    )
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''))
  }).listen(0, '127.0.0.1')
  await once(model, 'listening')
  const env = {
    ...process.env,
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${(model.address() as AddressInfo).port}`,
    ANTHROPIC_API_KEY: 'none',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }
  const words = ['claude', '-p', 'Go.', '--permission-mode', 'default', '--allowedTools', 'Bash']
  const printed = await runOn({ root: process.cwd(), env }, words)
  model.close().closeAllConnections()
  return output ?? printed
}
