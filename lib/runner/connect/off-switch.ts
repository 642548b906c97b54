import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { parse as parseJson } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { isJsonObject } from '../../contract/json.ts'
import { geminiHome } from '../agents/gemini/hook.ts'
import type { RunnerName } from '../agents/names.ts'
import { variable } from '../connection.ts'
import { attempt } from '../facts/real-path.ts'

interface OffSwitch {
  /** The setting's name, and any older one. */
  names: string[]
  off: boolean
  /** The setting that lists single hooks which are off. The lists of all the files hold. */
  list?: string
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
    list: 'hooksConfig.disabled',
    off: false,
    files: (root) => [root, geminiHome()].map((folder) => join(folder, '.gemini/settings.json')),
  },
}

function readSettings(file: string): unknown {
  const text = readFileSync(file, 'utf8').replace(/^\uFEFF/, '')
  return file.endsWith('.toml') ? parseToml(text, { integersAsBigInt: 'asNeeded' }) : parseJson(text)
}

function settingIn(file: string, name: string): unknown {
  const settings: unknown = attempt(() => readSettings(file))
  return name.split('.').reduce((outer, key) => (isJsonObject(outer) ? outer[key] : undefined), settings)
}

/** Names the setting that keeps the runner from starting all hooks in `root`, or one of `hooks`; null if there is none. */
export function hooksTurnedOff(runner: RunnerName, root: string, hooks: unknown[] = []): string | null {
  const offSwitch = OFF_SWITCHES[runner]
  if (!offSwitch) return null
  const { list } = offSwitch
  const files = offSwitch.files(root)
  const listing =
    list && files.find((file) => [settingIn(file, list) ?? []].flat().some((each) => hooks.includes(each)))
  if (listing) return `"${list}" in ${listing} turns Beckon's hook off.`
  for (const file of files) {
    for (const name of offSwitch.names) {
      const value = settingIn(file, name)
      if (typeof value !== 'boolean') continue
      return value === offSwitch.off ? `"${name}" in ${file} turns every hook off, so nothing is gated.` : null
    }
  }
  return null
}
