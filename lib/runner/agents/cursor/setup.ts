import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Setup } from '../../connect/setup.ts'

export const cursorSetup: Setup = {
  title: 'Cursor',
  program: 'cursor',
  userFiles: () => ({ hooks: join(homedir(), '.cursor/hooks.json'), mcp: join(homedir(), '.cursor/mcp.json') }),
  projectFiles: ['.cursor/hooks.json', '.cursor/mcp.json'],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills it in.
  mcpArgs: ['--project', '${workspaceFolder}'],
  comments: true,
  byteOrderMark: false,
  grouped: false,
  second: 1,
  gateEvents: ['preToolUse', 'beforeMCPExecution'],
  otherEvents: ['sessionStart', 'beforeSubmitPrompt', 'afterAgentResponse', 'postToolUse', 'postToolUseFailure'],
  listeningEvents: { stop: { loop_limit: null } },
  endEvent: 'sessionEnd',
  failClosed: { failClosed: true },
  shellTool: 'Shell',
  next: 'Restart Cursor, and enable the MCP server "beckon" in its settings.',
  version: 1,
  denial: ['permission', 'agent_message'],
}
