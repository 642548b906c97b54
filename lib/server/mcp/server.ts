import { McpServer } from '@modelcontextprotocol/server'
import manifest from '../../../package.json' with { type: 'json' }
import { agentContextSchema } from '../../contract/context.ts'
import {
  HUMAN_ASK,
  HUMAN_CONSENT,
  HUMAN_INTERACT,
  HUMAN_PROFILE,
  HUMAN_WAIT,
  interactReplySchema,
  toolReplySchema,
} from '../../contract/mcp-tools.ts'
import type { Backend } from './backend.ts'
import { registerContext } from './context.ts'
import { interact } from './interact.ts'
import { sendAndReply, waitAndReply } from './replies.ts'
import { SESSION_TOOLS } from './sessions.ts'
import { defineTool, structured } from './tool.ts'

const ASKS = { readOnlyHint: false, idempotentHint: false }
const READS = { readOnlyHint: true, idempotentHint: true }

const TOOLS = [
  defineTool(HUMAN_ASK, toolReplySchema, ASKS, sendAndReply),
  defineTool(HUMAN_CONSENT, toolReplySchema, ASKS, sendAndReply),
  defineTool(HUMAN_WAIT, toolReplySchema, READS, (input, call) =>
    waitAndReply(input.request_id, input.wait_seconds, call),
  ),
  defineTool(HUMAN_PROFILE, agentContextSchema, READS, async (query, { backend }) =>
    structured(await backend.getContext(query)),
  ),
  defineTool(HUMAN_INTERACT, interactReplySchema, ASKS, interact),
]

const INSTRUCTIONS = [
  'These tools call a person, whose attention is scarce. You lead the work; call them only at a fork.',
  'Read human_profile first: what you need may already be known.',
  'Use human_ask only when you are blocked, or when a wrong guess is costly.',
  'Use human_consent only just before an irreversible, external or security-relevant step, or once for a whole plan.',
  'An answer is never permission, and neither is silence.',
].join(' ')

const FIXED = { listChanged: false }

/** Beckon's tools, resource and prompt for one agent. `offerPage` turns on URL elicitation where a client has it. */
export function createMcpServer(backend: Backend, { offerPage }: { offerPage: boolean }): McpServer {
  const server = new McpServer(
    { name: 'beckon', title: 'Beckon', version: manifest.version },
    { instructions: INSTRUCTIONS, capabilities: { tools: FIXED, resources: FIXED, prompts: FIXED } },
  )
  for (const register of backend.sessions ? [...TOOLS, ...SESSION_TOOLS] : TOOLS) register(server, backend, offerPage)
  registerContext(server, backend)
  return server
}
