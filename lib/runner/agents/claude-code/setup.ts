import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { settingIn } from '../../connect/read-setting.ts'
import { besideHooks, type Setup } from '../../connect/setup.ts'
import { runInOwnSandbox } from './rehearsal.ts'
import { claudeSandboxEdits } from './sandbox-settings.ts'
import { claudeConfig } from './skill-folder.ts'

const MANAGED = join(
  { darwin: '/Library/Application Support/ClaudeCode', win32: 'C:\\Program Files\\ClaudeCode' }[
    process.platform as string
  ] ?? '/etc/claude-code',
  'managed-settings.json',
)

/** How often a hook may wake a session with nothing typed between. Its own limit is eight, and each message is one. */
const WAKES = '100'

const managedOnly = (): string | null =>
  settingIn(MANAGED, 'allowManagedHooksOnly') === true ? `"allowManagedHooksOnly" in ${MANAGED} turns it off.` : null

export const claudeCodeSetup: Setup = {
  title: 'Claude Code',
  program: 'claude',
  userFiles: () => ({
    hooks: resolve(claudeConfig(), 'settings.json'),
    mcp: resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
  }),
  projectFiles: ['.claude/settings.local.json', '.mcp.json'],
  comments: false,
  byteOrderMark: true,
  grouped: true,
  second: 1,
  gateEvents: ['PreToolUse', 'PreSkillShellCommand', 'UserPromptExpansion'],
  otherEvents: [
    'SessionStart',
    'UserPromptSubmit',
    'Notification',
    'Interrupt',
    'StopFailure',
    'PostToolUse',
    'PostToolUseFailure',
  ],
  listeningEvents: {
    Stop: { asyncRewake: true, rewakeMessage: 'From the Beckon hook:', rewakeSummary: 'A message from Beckon' },
    // It shows its prompt while this hook runs, and takes the first answer.
    PermissionRequest: {},
  },
  statusField: 'statusMessage',
  backgroundEvent: 'PostToolUse',
  endEvent: 'SessionEnd',
  failClosed: { onFailure: 'block' },
  shellTool: 'Bash',
  next: 'Start a new Claude Code session.',
  distrust: async () => managedOnly(),
  edits: (links) => [
    ...claudeSandboxEdits(links),
    ...besideHooks(links, ['env', 'CLAUDE_CODE_STOP_HOOK_BLOCK_CAP'], WAKES),
  ],
  runInOwnSandbox,
  denial: ['permissionDecision', 'permissionDecisionReason'],
  offSwitch: {
    names: ['disableAllHooks'],
    off: true,
    files: (root) => [
      MANAGED,
      join(root, '.claude/settings.local.json'),
      join(root, '.claude/settings.json'),
      join(claudeConfig(), 'settings.json'),
    ],
  },
}
