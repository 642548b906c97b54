import { createReadStream, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import * as zlib from 'node:zlib'
import { splitLines } from '../../server/host/split-lines.ts'
import { attempt } from '../facts/real-path.ts'

/** Far above a line with pictures in it. A longer one is passed over, so that it cannot fill the memory. */
export const MAX_LINE_LENGTH = 32 * 1024 * 1024

const TRANSCRIPT = /\.jsonl(?:\.zst)?$/

/** The transcripts at a path. A session's own file comes just before the folder of its subagents. */
export function* transcriptsAt(path: string): Generator<{ file: string; size: number }> {
  const stats = attempt(() => statSync(path))
  const entries = stats?.isDirectory() ? attempt(() => readdirSync(path, { withFileTypes: true })) : null
  // Reading a folder that cannot be listed says why.
  if (!entries) return yield { file: path, size: stats?.size ?? 0 }
  const names = entries.flatMap((entry) => {
    if (entry.isDirectory()) return `${entry.name}/`
    return TRANSCRIPT.test(entry.name) && attempt(() => statSync(join(path, entry.name)).isFile()) ? entry.name : []
  })
  for (const name of names.sort()) yield* transcriptsAt(join(path, name))
}

/** `onBytes` is told how much of the file has been read. */
export async function* linesOf(file: string, onBytes: (bytes: number) => void): AsyncGenerator<string[]> {
  const unpack = (zlib as { createZstdDecompress?: typeof zlib.createGunzip }).createZstdDecompress
  const isPacked = file.endsWith('.zst')
  if (isPacked && !unpack) throw new Error('it is compressed, which takes Node 22.15 or later')
  const source = createReadStream(file)
  // An error reaches the reader through the last stream.
  const text = isPacked && unpack ? pipeline(source, unpack(), () => {}) : source
  for await (const lines of splitLines(text.setEncoding('utf8'), MAX_LINE_LENGTH, true)) {
    onBytes(source.bytesRead)
    yield lines
  }
}
