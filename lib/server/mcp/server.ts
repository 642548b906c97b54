import { McpServer } from '@modelcontextprotocol/server'
import manifest from '../../../package.json' with { type: 'json' }
import type { Backend } from './backend.ts'
import { registerContext } from './context.ts'
import type { Tool } from './tool.ts'
import { humanAsk } from './tools/human-ask.ts'
import { humanConsent } from './tools/human-consent.ts'
import { humanInteract } from './tools/human-interact.ts'
import { humanProfile } from './tools/human-profile.ts'
import { humanWait } from './tools/human-wait.ts'

const TOOLS: Tool[] = [humanAsk, humanConsent, humanWait, humanProfile, humanInteract]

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
  for (const register of TOOLS) register(server, { backend, offerPage })
  registerContext(server, backend)
  return server
}
