import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  type McpServer,
  type StandardSchemaWithJSON,
  type ToolAnnotations,
} from '@modelcontextprotocol/server'
import { z } from 'zod'
import type { JsonObject } from '../../contract/common.ts'
import { type BeckonError, ERRORS, parseInput } from '../../contract/errors.ts'
import { stringifyJson } from '../../contract/json.ts'
import type { ToolText } from '../../contract/mcp-tools.ts'
import { markNumbers } from '../../core/mcp/exact-numbers.ts'
import { requireStorable } from '../../core/storable.ts'
import type { Backend } from './backend.ts'

export interface ToolCall {
  backend: Backend
  signal: AbortSignal
  /** Whether the client's user should be offered the request's page. */
  offerPage: boolean
  /** The request whose page was offered, when the client comes back from that. */
  offeredId: string | undefined
}

export type ToolResult = CallToolResult | InputRequiredResult

// Loaded up front: a model that has to search for these tools does not know that it can ask.
const META = { 'anthropic/alwaysLoad': true }

/**
 * Lists a schema without letting the SDK check against it, so that a model reads the same messages as a REST caller.
 * It is converted once, where the SDK would do so for each request.
 */
function listed(schema: z.ZodObject): StandardSchemaWithJSON {
  const { $schema, ...json } = z.toJSONSchema(schema, { io: 'input' })
  const jsonSchema = { input: () => json, output: () => json }
  return { '~standard': { version: 1, vendor: 'beckon', validate: (value) => ({ value }), jsonSchema } }
}

/** Structured content, with the same JSON as text for clients that read only that. */
export const structured = (value: JsonObject): CallToolResult => ({
  content: [{ type: 'text', text: stringifyJson(value) }],
  structuredContent: markNumbers(value),
})

function failure({ code, message, errors }: BeckonError): CallToolResult {
  const cause = errors.length > 0 ? errors.map(({ path, message }) => `${path || 'arguments'}: ${message}`) : [message]
  const advice = ERRORS[code].retry
    ? ['Nothing is approved. Call this tool again shortly, with the same arguments.']
    : []
  return {
    isError: true,
    content: [{ type: 'text', text: [`${ERRORS[code].title}.`, ...cause, ...advice].join('\n') }],
  }
}

/** A modern client says what it can do in each request's envelope, and a legacy one when it connects. */
function canOpenPages({ server }: McpServer, envelope: Record<string, unknown> | undefined): boolean {
  const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined
  return (declared ?? server.getClientCapabilities())?.elicitation?.url !== undefined
}

/** Returns the function that registers the tool. Its errors come back as tool results, which the model can read. */
export function defineTool<Input extends z.ZodObject>(
  { name, title, description, inputSchema }: ToolText<Input>,
  outputSchema: z.ZodObject,
  annotations: ToolAnnotations,
  run: (input: NoInfer<z.output<Input>>, call: ToolCall) => Promise<ToolResult>,
): (server: McpServer, backend: Backend, offerPage: boolean) => void {
  const config = {
    title,
    description,
    annotations: { destructiveHint: false, openWorldHint: false, ...annotations },
    inputSchema: listed(inputSchema),
    outputSchema: listed(outputSchema),
    _meta: META,
  }
  return (server, backend, offerPage) => {
    server.registerTool(name, config, async (args, { mcpReq }) => {
      try {
        // Unsigned state is safe here: like the id given to human_wait, it reaches only this agent's own requests.
        const offeredId = requireStorable(mcpReq.requestState<string>())
        const call = {
          backend,
          signal: mcpReq.signal,
          offerPage: offerPage && canOpenPages(server, mcpReq.envelope),
          offeredId,
        }
        return await run(parseInput(inputSchema, requireStorable(args)), call)
      } catch (error) {
        mcpReq.signal.throwIfAborted()
        return failure(backend.toBeckonError(error))
      }
    })
  }
}
