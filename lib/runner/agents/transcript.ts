import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import type { JsonObject } from '../../contract/common.ts'
import { objectOf } from '../../contract/json.ts'
import { attempt } from '../facts/real-path.ts'

export const CHUNK_BYTES = 256 * 1024
/** A command's record holds its output, of which Codex keeps up to a megabyte. */
const RECENT_BYTES = 4 * 1024 * 1024

/** The last record that holds `text`. What a model or a command wrote cannot pass for one, since its quotes are escaped. */
export function lastRecord(file: string | undefined, text: string, within = RECENT_BYTES): JsonObject | null {
  const descriptor = file === undefined ? null : attempt(() => openSync(file, 'r'))
  if (descriptor === null) return null
  try {
    const { size } = fstatSync(descriptor)
    for (let length = CHUNK_BYTES; ; length *= 4) {
      const tail = Buffer.alloc(Math.min(size, length))
      readSync(descriptor, tail, { position: size - tail.length })
      const at = tail.lastIndexOf(text)
      const start = at === -1 ? 0 : tail.lastIndexOf('\n', at) + 1
      const isAll = tail.length === size || length >= within
      if (start === 0 && !isAll) continue
      const line = at === -1 ? '' : tail.toString('utf8', start, tail.indexOf('\n', at))
      return attempt(() => objectOf(JSON.parse(line)))
    }
  } finally {
    closeSync(descriptor)
  }
}
