import type { Setup } from '../../connect/setup.ts'

export const cursorSetup: Setup = {
  title: 'Cursor',
  hooksFile: '.cursor/hooks.json',
  mcpFile: '.cursor/mcp.json',
  comments: true,
  byteOrderMark: false,
  grouped: false,
  second: 1,
  gateEvents: ['preToolUse', 'beforeMCPExecution'],
  otherEvents: ['sessionStart', 'postToolUse', 'postToolUseFailure'],
  endEvent: 'sessionEnd',
  failClosed: { failClosed: true },
  shellTool: 'Shell',
  next: 'Restart Cursor in this folder, and enable the MCP server "beckon" in its settings.',
  version: 1,
  denial: ['permission', 'agent_message'],
}
