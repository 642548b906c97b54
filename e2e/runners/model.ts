import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export interface Step {
  name: string
  /** Codex puts an MCP server's tools in a namespace. */
  namespace?: string
  /** Text for a free-form tool. */
  input: object | string
}

export interface Model {
  url: string
  /** The tool calls to make, one a turn. A function is given the request, and may end the turn by giving none. */
  steps: (Step | ((heard: string) => Step | undefined | Promise<Step | undefined>))[]
  /** The body of every request so far. */
  heard: string[]
  close(): void
}

function anthropic(step: Step | undefined, id: string): object[] {
  const usage = { input_tokens: 1, output_tokens: 1 }
  const block = step ? { type: 'tool_use', id: `toolu_${id}`, name: step.name, input: {} } : { type: 'text', text: '' }
  const delta = step
    ? { type: 'input_json_delta', partial_json: JSON.stringify(step.input) }
    : { type: 'text_delta', text: 'Done.' }
  return [
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
}

function openai(step: Step | undefined, id: string): object[] {
  const call = step && { call_id: `call_${id}`, name: step.name, namespace: step.namespace }
  const item = !step
    ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: 'Done.' }] }
    : typeof step.input === 'string'
      ? { type: 'custom_tool_call', ...call, input: step.input }
      : { type: 'function_call', ...call, arguments: JSON.stringify(step.input) }
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ]
}

function google(step: Step | undefined): object[] {
  const part = step ? { functionCall: { name: step.name, args: step.input } } : { text: 'Done.' }
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]
}

/** A scripted model that speaks the three vendors' streaming APIs. As a proxy it refuses all, so nothing leaves. */
export async function startModel(): Promise<Model> {
  const server = createServer(async (request, response) => {
    const path = request.url ?? ''
    const body = await text(request)
    const speak = /^\/v1\/messages(?:\?|$)/.test(path)
      ? anthropic
      : path === '/v1/responses'
        ? openai
        : path.includes(':streamGenerateContent') && google
    if (!speak) return void response.writeHead(404).end('{}')
    model.heard.push(body)
    // A runner also asks for titles and summaries, with no tools on offer.
    const next = /"tools":\s*\[\s*\{/.test(body) ? model.steps.shift() : undefined
    const step = typeof next === 'function' ? await next(body) : next
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of speak(step, `${Date.now()}_${model.heard.length}`))
      response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const model: Model = { url, steps: [], heard: [], close: () => server.close().closeAllConnections() }
  return model
}
