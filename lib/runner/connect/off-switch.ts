import { readFileSync } from 'node:fs'
import { parse as parseJson } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { isJsonObject } from '../../contract/json.ts'
import { SETUPS } from '../agents/index.ts'
import type { RunnerName } from '../agents/names.ts'
import { attempt } from '../facts/real-path.ts'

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
  const { offSwitch } = SETUPS[runner]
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
