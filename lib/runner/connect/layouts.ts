import type { JsonObject } from '../../contract/common.ts'
import type { RunnerName } from '../agents/names.ts'

/** Where and how one runner keeps a project's hooks and MCP servers. */
export interface Layout {
  title: string
  hooksFile: string
  mcpFile: string
  /** Whether its JSON may hold comments. */
  comments: boolean
  /** Whether it reads JSON that starts with a byte order mark. Codex runs on without its hooks. */
  byteOrderMark: boolean
  /** Whether handlers sit in groups under a matcher. */
  grouped: boolean
  /** One second, in the unit of its `timeout`. */
  second: number
  /** The events before a call; the first is for its tools. */
  gateEvents: [string, ...string[]]
  otherEvents: string[]
  endEvent: string
  /** Its own switch for blocking a call when the hook fails. */
  failClosed: JsonObject
  /** Its name for the shell tool. */
  shellTool: string
  /** What the person still has to do in the runner. */
  next: string
}

export const LAYOUTS: Record<RunnerName, Layout> = {
  'claude-code': {
    title: 'Claude Code',
    hooksFile: '.claude/settings.local.json',
    mcpFile: '.mcp.json',
    comments: false,
    byteOrderMark: true,
    grouped: true,
    second: 1,
    gateEvents: ['PreToolUse', 'PreSkillShellCommand', 'UserPromptExpansion'],
    otherEvents: ['SessionStart', 'PostToolUse', 'PostToolUseFailure'],
    endEvent: 'SessionEnd',
    failClosed: { onFailure: 'block' },
    shellTool: 'Bash',
    next: 'Start a new Claude Code session in this folder, and accept the MCP server "beckon" when it asks.',
  },
  codex: {
    title: 'Codex',
    hooksFile: '.codex/hooks.json',
    mcpFile: '.codex/config.toml',
    comments: false,
    byteOrderMark: false,
    grouped: true,
    second: 1,
    gateEvents: ['PreToolUse', 'PermissionRequest'],
    otherEvents: ['SessionStart', 'PostToolUse'],
    endEvent: 'SessionEnd',
    failClosed: { onFailure: 'block' },
    shellTool: 'Bash',
    next: 'Codex skips a hook until you trust it: start it in this folder, trust the folder, then trust the hooks in /hooks.',
  },
  gemini: {
    title: 'Gemini CLI',
    hooksFile: '.gemini/settings.json',
    mcpFile: '.gemini/settings.json',
    comments: true,
    byteOrderMark: false,
    grouped: true,
    second: 1000,
    gateEvents: ['BeforeTool'],
    otherEvents: ['SessionStart', 'AfterTool'],
    endEvent: 'SessionEnd',
    failClosed: {},
    shellTool: 'run_shell_command',
    next: 'Gemini CLI reads these settings only in a folder that you trust: start it here, and trust the folder.',
  },
  cursor: {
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
  },
}
