import { readFileSync, statSync } from 'node:fs'
import { attempt } from './real-path.ts'

const MAX_BYTES = 1_000_000

/** The text of a plain file, with clean line ends. Null for a large one, and for a pipe, which would never end. */
export function readSmallFile(path: string): string | null {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }))
  const text = stats?.isFile() && stats.size <= MAX_BYTES ? attempt(() => readFileSync(path, 'utf8')) : null
  return text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') ?? null
}
