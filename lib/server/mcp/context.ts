import {
  type McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceTemplate,
} from '@modelcontextprotocol/server'
import { contextQuerySchema } from '../../contract/context.ts'
import { parseInput } from '../../contract/errors.ts'
import { requireStorable } from '../../core/storable.ts'
import type { Backend } from './backend.ts'

const URI = 'beckon://context'
const TEXT = {
  title: 'Working with people through Beckon',
  description: 'Who can help, what they have already said, the grants you hold, and when to ask.',
}
const mimeType = 'text/markdown'

async function readPrompt(backend: Backend, query: unknown): Promise<string> {
  try {
    return (await backend.getContext(parseInput(contextQuerySchema, requireStorable(query)))).prompt
  } catch (error) {
    const { code, message } = backend.toBeckonError(error)
    throw new ProtocolError(
      code === 'invalid' ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError,
      message,
    )
  }
}

/** The text that a runner injects, as a resource and as a prompt. */
export function registerContext(server: McpServer, backend: Backend): void {
  const read = async (uri: URL, session?: string): Promise<ReadResourceResult> => ({
    contents: [{ uri: uri.href, mimeType, text: await readPrompt(backend, { session }) }],
  })
  server.registerResource('context', URI, { ...TEXT, mimeType }, (uri) => read(uri))
  server.registerResource(
    'session-context',
    new ResourceTemplate(`${URI}{?session}`, { list: undefined }),
    { ...TEXT, mimeType },
    (uri) => read(uri, uri.searchParams.get('session') ?? undefined),
  )
  server.registerPrompt('human_context', { ...TEXT, argsSchema: contextQuerySchema }, async (query) => ({
    messages: [{ role: 'user', content: { type: 'text', text: await readPrompt(backend, query) } }],
  }))
}
