import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { parse as parseJson } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { isJsonObject } from '../../contract/common.ts'
import { variable } from '../agent-connection.ts'
import { attempt } from '../hooks/real-path.ts'
import type { RunnerName } from '../hooks/types.ts'

interface OffSwitch {
  /** The setting's name, and any older one. */
  names: string[]
  off: boolean
  /** The project's settings, then the user's. The first that has the setting decides. */
  files(root: string): string[]
}

const OFF_SWITCHES: Partial<Record<RunnerName, OffSwitch>> = {
  'claude-code': {
    names: ['disableAllHooks'],
    off: true,
    files: (root) => [
      join(root, '.claude/settings.local.json'),
      join(root, '.claude/settings.json'),
      join(variable('CLAUDE_CONFIG_DIR') ?? join(homedir(), '.claude'), 'settings.json'),
    ],
  },
  codex: {
    names: ['features.hooks', 'features.codex_hooks'],
    off: false,
    files: (root) => [
      join(root, '.codex/config.toml'),
      join(variable('CODEX_HOME') ?? join(homedir(), '.codex'), 'config.toml'),
    ],
  },
  gemini: {
    names: ['hooksConfig.enabled'],
    off: false,
    files: (root) => [root, homedir()].map((folder) => join(folder, '.gemini/settings.json')),
  },
}

function readSettings(file: string): unknown {
  const text = readFileSync(file, 'utf8').replace(/^\uFEFF/, '')
  return file.endsWith('.toml') ? parseToml(text, { integersAsBigInt: 'asNeeded' }) : parseJson(text)
}

/** Names the setting that keeps the runner from starting any hook in `root`; null if there is none. */
export function hooksTurnedOff(runner: RunnerName, root: string): string | null {
  const offSwitch = OFF_SWITCHES[runner]
  if (!offSwitch) return null
  for (const file of offSwitch.files(root)) {
    const settings: unknown = attempt(() => readSettings(file))
    for (const name of offSwitch.names) {
      const value = name.split('.').reduce((outer, key) => (isJsonObject(outer) ? outer[key] : undefined), settings)
      if (typeof value !== 'boolean') continue
      return value === offSwitch.off ? `"${name}" in ${file} turns every hook off, so nothing is gated.` : null
    }
  }
  return null
}
