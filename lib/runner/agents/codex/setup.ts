import { join } from 'node:path'
import type { Setup } from '../../connect/setup.ts'
import { runInOwnSandbox } from './rehearsal.ts'
import { codexHome } from './sandbox.ts'
import { codexSandboxEdits } from './sandbox-settings.ts'
import { trustHooks, untrustedHooks } from './trust.ts'

export const codexSetup: Setup = {
  title: 'Codex',
  program: 'codex',
  userFiles: () => ({ hooks: join(codexHome(), 'hooks.json'), mcp: join(codexHome(), 'config.toml') }),
  projectFiles: ['.codex/hooks.json', '.codex/config.toml'],
  comments: false,
  byteOrderMark: false,
  grouped: true,
  second: 1,
  gateEvents: ['PreToolUse', 'PermissionRequest'],
  otherEvents: ['SessionStart', 'UserPromptSubmit', 'PostToolUse'],
  listeningEvents: { Stop: {}, Interrupt: { timeout: 3 } },
  statusField: 'statusMessage',
  endEvent: 'SessionEnd',
  failClosed: { onFailure: 'block' },
  shellTool: 'Bash',
  next: "Start a new Codex session. Beckon's hooks, and no others, are marked as trusted in it.",
  trust: trustHooks,
  distrust: (file, folder) => untrustedHooks(file, join(codexHome(), 'config.toml'), folder),
  edits: codexSandboxEdits,
  runInOwnSandbox,
  denial: ['permissionDecision', 'permissionDecisionReason'],
  offSwitch: {
    names: ['features.hooks', 'features.codex_hooks'],
    off: false,
    files: (root) => [join(root, '.codex'), codexHome()].map((folder) => join(folder, 'config.toml')),
  },
}
