import { readFileSync } from 'node:fs'
import { parse as parseJson } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { objectOf } from '../../contract/json.ts'
import { attempt } from '../facts/real-path.ts'

function readSettings(file: string): unknown {
  const text = readFileSync(file, 'utf8').replace(/^\uFEFF/, '')
  return file.endsWith('.toml') ? parseToml(text, { integersAsBigInt: 'asNeeded' }) : parseJson(text)
}

/** The setting with this dotted name, or all of them. A file that cannot be read has none. */
export function settingIn(file: string, name?: string): unknown {
  const settings: unknown = attempt(() => readSettings(file))
  return (name?.split('.') ?? []).reduce((outer, key) => objectOf(outer)[key], settings)
}
