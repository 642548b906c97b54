import { closeSync, fsyncSync, openSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'

/** Puts a file's bytes on the disk. Windows needs it open for writing. */
export function syncFile(path: string, flags: string = 'r+'): void {
  const descriptor = openSync(path, flags)
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** How Windows, some file systems, and a folder that may not be read, refuse a sync. Postgres passes over them too. */
const NO_FOLDER_SYNC = ['EPERM', 'EISDIR', 'EINVAL', 'EBADF', 'EACCES']

/** Puts a folder's names on the disk. */
export function syncFolder(path: string): void {
  try {
    syncFile(path, 'r')
  } catch (error) {
    if (!NO_FOLDER_SYNC.includes(Object(error).code)) throw error
  }
}

/** Renames what is already on the disk, so that a power cut cannot undo it. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to)
  syncFolder(dirname(to))
}
