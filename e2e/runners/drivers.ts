import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Step } from './model.ts'

export interface Place {
  program: string
  home: string
  root: string
  modelUrl: string
  env: NodeJS.ProcessEnv
}

/** How to run one real CLI with no account, no telemetry and no update check, and how its model calls tools. */
export interface Driver {
  program: string
  args: string[]
  /** For a session in a terminal. */
  interactive: string[]
  /** Makes the choices that a person would make at its first start, and returns its environment. */
  prepare(scene: Place): Promise<NodeJS.ProcessEnv>
  shell(command: string): Step
  /** A command that goes on while the next ones run. */
  background(command: string): Step
  edit(path: string, from: string, to: string): Step[]
  consent(input: object): Step
  write(path: string, content: string): Step
  /** A command that adds a file, and that the runner applies itself. */
  patchInShell?(path: string): string
  /** A command that asks for more than its sandbox gives, with the arguments under which it may ask. */
  widen?: { step: Step; args: string[] }
}

const adding = (path: string, line: string): string => `*** Begin Patch\n*** Add File: ${path}\n+${line}*** End Patch\n`

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}

export const DRIVERS: Record<string, Driver> = {
  'claude-code': {
    program: 'claude',
    args: ['-p', 'Go.', '--permission-mode', 'default'],
    interactive: ['--permission-mode', 'default'],
    async prepare({ home, root, modelUrl }) {
      const project = { hasTrustDialogAccepted: true }
      const chosen = { hasCompletedOnboarding: true, theme: 'dark', customApiKeyResponses: { approved: ['scripted'] } }
      write(join(home, '.claude.json'), JSON.stringify({ ...chosen, projects: { [root]: project } }))
      return {
        ANTHROPIC_BASE_URL: modelUrl,
        ANTHROPIC_API_KEY: 'scripted',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        DISABLE_TELEMETRY: '1',
      }
    },
    shell: (command) => ({ name: 'Bash', input: { command } }),
    background: (command) => ({ name: 'Bash', input: { command, run_in_background: true } }),
    edit: (file_path, old_string, new_string) => [
      { name: 'Read', input: { file_path } },
      { name: 'Edit', input: { file_path, old_string, new_string } },
    ],
    consent: (input) => ({ name: 'mcp__beckon__human_consent', input }),
    write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
  },
  codex: {
    program: 'codex',
    args: ['exec', 'Go.'],
    interactive: ['--model', 'gpt-6-sol'],
    async prepare(place) {
      const settings = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }
model_providers.scripted = { name = "scripted", base_url = "${place.modelUrl}/v1", wire_api = "responses" }
projects."${place.root}".trust_level = "trusted"
`
      write(join(place.home, '.codex/config.toml'), settings)
      return {}
    },
    shell: (cmd) => ({ name: 'exec_command', input: { cmd, login: false } }),
    background: (cmd) => ({ name: 'exec_command', input: { cmd, login: false, yield_time_ms: 500 } }),
    edit: (path, from, to) => [
      {
        name: 'apply_patch',
        input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
      },
    ],
    consent: (input) => ({ namespace: 'mcp__beckon', name: 'human_consent', input }),
    write: (path, content) => ({ name: 'apply_patch', input: adding(path, content) }),
    patchInShell: (path) => `cd "${dirname(path)}" && apply_patch <<'EOF'\n${adding(basename(path), 'new\n')}EOF`,
    widen: {
      step: {
        name: 'exec_command',
        input: {
          cmd: 'touch wide.txt',
          login: false,
          sandbox_permissions: 'require_escalated',
        },
      },
      args: [
        'exec',
        '-c',
        'approval_policy="on-request"',
        '-c',
        'approvals_reviewer="auto_review"',
        '--sandbox',
        'workspace-write',
        'Go.',
      ],
    },
  },
  gemini: {
    program: 'gemini',
    // Nothing spares its prompt for an edit. Any other prompt is a refusal, since nobody is there to answer it.
    args: ['--model', 'gemini-2.5-pro', '--approval-mode', 'auto_edit', '-p', 'Go.'],
    interactive: ['--model', 'gemini-2.5-pro', '--approval-mode', 'auto_edit'],
    async prepare({ home, modelUrl }) {
      const settings = {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      }
      write(join(home, '.gemini/settings.json'), JSON.stringify(settings))
      return { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: modelUrl }
    },
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    background: (command) => ({ name: 'run_shell_command', input: { command, is_background: true } }),
    edit: (file_path, old_string, new_string) => [
      { name: 'replace', input: { file_path, old_string, new_string, instruction: 'Change the word.' } },
    ],
    consent: (input) => ({ name: 'mcp_beckon_human_consent', input }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  },
}
