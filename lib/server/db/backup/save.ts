import { open, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Readable } from 'node:stream'
import { syncFolder } from '../../host/sync.ts'

export const PARTIAL_SUFFIX = '.partial'

/** Writes a backup for its owner alone. It gets its name only once it is whole and on the disk. Returns its size. */
export async function saveBackup(bytes: Readable, path: string): Promise<number> {
  const partial = `${path}.${process.pid}${PARTIAL_SUFFIX}`
  let size = 0
  try {
    const file = await open(partial, 'wx', 0o600)
    try {
      for await (const chunk of bytes) {
        await file.writeFile(chunk)
        size += chunk.length
      }
      await file.sync()
    } finally {
      await file.close()
    }
    await rename(partial, path)
  } catch (error) {
    bytes.destroy()
    await rm(partial, { force: true })
    throw error
  }
  syncFolder(dirname(path))
  return size
}
