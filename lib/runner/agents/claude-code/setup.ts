import { join } from 'node:path'
import type { Setup } from '../../connect/setup.ts'
import { claudeConfig } from './skill-folder.ts'

export const claudeCodeSetup: Setup = {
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
  denial: ['permissionDecision', 'permissionDecisionReason'],
  offSwitch: {
    names: ['disableAllHooks'],
    off: true,
    files: (root) => [
      join(root, '.claude/settings.local.json'),
      join(root, '.claude/settings.json'),
      join(claudeConfig(), 'settings.json'),
    ],
  },
}
