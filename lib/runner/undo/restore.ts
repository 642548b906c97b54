import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '../../contract/errors.ts'
import { attempt, realPath } from '../facts/real-path.ts'
import type { Change } from './changes.ts'
import { lookAt } from './stamps.ts'
import { blobPath, type Entry, entriesUnder, isShared, readBlob, uniqueName } from './store.ts'

export type Failure = { path: string; why: string }

/** Whether the snapshot of the present holds all of it, so that replacing it loses nothing. */
function canGo(present: Entry | undefined): boolean {
  const inner = present?.kind === 'folder' ? [...entriesUnder(present.data)].map(([, entry]) => entry) : []
  return !present || [present, ...inner].every(({ data }) => data !== undefined)
}

function putFile(path: string, { kind, data = '', mode = 0o600 }: Entry): void {
  const draft = join(dirname(path), `.beckon-${uniqueName()}`)
  try {
    if (kind === 'link') symlinkSync(data, draft)
    else if (isShared(data)) copyFileSync(blobPath(data), draft, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
    else writeFileSync(draft, readBlob(data), { flag: 'wx', mode: 0o600, flush: true })
    if (kind === 'file') chmodSync(draft, mode)
    if (lookAt(path)?.isDirectory()) rmSync(path, { recursive: true })
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

function putBack({ path, saved, present }: Change): void {
  if (!saved || (saved.kind === 'folder' && present?.kind === 'folder')) return
  if (!canGo(present)) throw new Error('what is there now could not be saved first; move it away and undo again')
  if (saved.kind === 'folder') {
    if (present) rmSync(path)
    mkdirSync(path, { mode: 0o700 })
  } else putFile(path, saved)
}

/** Makes the changes, and returns those that failed. One failure stops no other. */
export function restore(changes: Change[]): Failure[] {
  const failures = new Map<string, string>()
  const modes = new Map<string, number>()
  function inFolderOf({ path }: Change, change: () => void): void {
    const folder = dirname(path)
    try {
      // This runs outside every sandbox, and a link that a command left must not lead it out of the project.
      if (realPath(folder) !== folder || failures.has(folder)) throw new Error('its folder could not be put back')
      const mode = lookAt(folder)?.mode
      if (mode === undefined) mkdirSync(folder, { recursive: true })
      else if (!(mode & 0o200)) {
        if (!modes.has(folder)) modes.set(folder, mode & 0o7777)
        chmodSync(folder, mode | 0o700)
      }
      change()
    } catch (error) {
      failures.set(path, messageOf(error))
    }
  }
  for (const change of changes.filter(({ saved }) => !saved).reverse())
    inFolderOf(change, () => {
      // A folder stays while anything else is in it.
      if (change.present?.kind === 'folder') attempt(() => rmdirSync(change.path))
      else rmSync(change.path, { force: true })
    })
  for (const change of changes.filter(({ saved }) => saved))
    inFolderOf(change, () => {
      putBack(change)
      if (change.saved?.kind === 'folder') modes.set(change.path, change.saved.mode ?? 0o700)
    })
  for (const [folder, mode] of [...modes].reverse())
    if (lookAt(folder)?.isDirectory()) attempt(() => chmodSync(folder, mode))
  return [...failures].map(([path, why]) => ({ path, why }))
}
