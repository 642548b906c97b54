import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Setup } from '../../connect/setup.ts'
import { variable } from '../../connection.ts'
import { holdsOtherTomlServer, withTomlServer } from './mcp-settings.ts'

export const codexSetup: Setup = {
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
  mcpFormat: { withServer: withTomlServer, holdsOtherServer: holdsOtherTomlServer },
  denial: ['permissionDecision', 'permissionDecisionReason'],
  offSwitch: {
    names: ['features.hooks', 'features.codex_hooks'],
    off: false,
    files: (root) =>
      [join(root, '.codex'), variable('CODEX_HOME') ?? join(homedir(), '.codex')].map((folder) =>
        join(folder, 'config.toml'),
      ),
  },
}
