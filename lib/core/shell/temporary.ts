import { isUnknown } from './marks.ts'
import { parseOptions } from './options.ts'
import type { Shell } from './state.ts'
import { lookUp } from './variables.ts'

/** The path that `$(mktemp …)` gives, with X for what is random. Null for any other substitution. */
export function temporaryFile(shell: Shell, substitution: string): string | null {
  const written = /^(?:\$\(|`)\s*mktemp(?=[\s)`])([^()`;&|<>\n]{0,300})[)`]$/.exec(substitution)?.[1]
  if (written === undefined) return null
  const folder = lookUp(shell, 'TMPDIR') || '/tmp'
  const text = written.replace(/\$\{TMPDIR(?::?-\/tmp\/?)?\}|\$TMPDIR\b/g, () => folder).replace(/["']/g, '')
  if (isUnknown(folder) || !/^[\w\s./=:@+-]*$/.test(text)) return null
  const options = parseOptions(text.split(/\s+/).filter(Boolean), '-p --suffix')
  const [template] = options.operands
  const [given] = options.values('-p --tmpdir')
  if (given === undefined && template !== undefined && !options.has('-t --tmpdir')) return template
  return `${given ?? folder}/${template ?? 'tmp.XXXXXXXXXX'}`
}
