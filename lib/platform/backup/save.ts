import { open, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Readable } from 'node:stream'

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
  await syncFolder(dirname(path))
  return size
}

/** Makes the new name itself survive a power cut. Windows cannot open a folder for this. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return
  const folder = await open(path, 'r')
  await folder.sync().finally(() => folder.close())
}
