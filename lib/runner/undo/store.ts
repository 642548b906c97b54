import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { beckonHome } from '../../server/host/home.ts'
import { attempt } from '../facts/real-path.ts'
import { nameFor } from '../name-for.ts'

// Snapshots are files named by their content, and so are the listings of their folders. Git's own format would not do:
// it keeps neither modes nor empty folders, and cannot hold a `.git`. Nothing here is changed once it is written, and
// all of it arrives by a rename, so that sessions need no lock.

/** One name in a folder. */
export interface Entry {
  name: string
  /**
   * The first three are held. `build` is output that can be made again, `apart` has snapshots of its own, and `unheld`
   * is too large or cannot be read.
   */
  kind: 'file' | 'link' | 'folder' | 'build' | 'apart' | 'unheld'
  /** The blob of a file or of a folder's listing; a link's target. */
  data?: string
  mode?: number
  /** A file's, when it was read. */
  stamp?: string
  /** Of a file. */
  size?: number
  /** Whether git ignores it. Asked only of folders and of large files. */
  ignored?: boolean
}

export const MB = 1024 * 1024

export const LIMITS = {
  file: 100 * MB,
  ignoredFile: 5 * MB,
  ignoredFolder: { bytes: 50 * MB, files: 2000 },
  snapshot: { bytes: 1024 * MB, files: 200_000, ms: 15_000 },
  store: { bytes: 3072 * MB, days: 7, snapshotsOfFolder: 500 },
}

export const storeFolder = (): string => join(beckonHome(), 'snapshots')
export const blobPath = (blob: string): string => `${storeFolder()}/blobs/${blob.slice(0, 2)}/${blob}`

/** Where the records and the working state for a folder are. */
export const placeFolder = (folder: string): string =>
  join(
    storeFolder(),
    'places',
    `${basename(folder)
      .replace(/[^\w.-]+/g, '-')
      .slice(0, 60)}-${nameFor(folder)}${nameFor(`/${folder}`)}`,
  )

export const makePrivateFolder = (folder: string): void => void mkdirSync(folder, { recursive: true, mode: 0o700 })
export const uniqueName = (): string => `${Date.now()}-${Math.random().toString(36).slice(2, 10)}`

/** Loaded only here, since node:crypto would slow every call. */
export const hashOf = (content: string | Buffer, algorithm = 'sha256'): string =>
  process.getBuiltinModule('node:crypto').createHash(algorithm).update(content).digest('hex')

export function writeWhole(file: string, content: string | Buffer): void {
  const draft = `${file}.${uniqueName()}.draft`
  writeFileSync(draft, content, { mode: 0o600 })
  renameSync(draft, file)
}

/** Large files of git's never change, so a second name keeps them at no cost. */
export const isShared = (blob: string): boolean => blob.endsWith('.shared')

/** Returns the blob, and how many bytes the store grew by. */
export function putBlob(content: Buffer): { blob: string; added: number } {
  const blob = hashOf(content)
  const file = blobPath(blob)
  // A blob that nothing names yet is spared by the clean-up while it is fresh.
  if (statSync(file, { throwIfNoEntry: false })?.size === content.length) {
    utimesSync(file, new Date(), new Date())
    return { blob, added: 0 }
  }
  if (!existsSync(dirname(file))) makePrivateFolder(dirname(file))
  writeWhole(file, content)
  return { blob, added: content.length }
}

/** Null where the file system cannot link the two. */
export function shareBlob(path: string, identity: string): string | null {
  const blob = `${hashOf(`${path}:${identity}`)}.shared`
  makePrivateFolder(dirname(blobPath(blob)))
  attempt(() => linkSync(path, blobPath(blob)))
  return statSync(blobPath(blob), { throwIfNoEntry: false }) ? blob : null
}

export function readBlob(blob: string): Buffer {
  const content = attempt(() => readFileSync(blobPath(blob)))
  if (content === null || hashOf(content) !== blob) throw new Error('its saved copy is missing or damaged')
  return content
}

export const readListing = (blob: string | undefined): Entry[] =>
  blob ? JSON.parse(readFileSync(blobPath(blob), 'utf8')) : []

export const below = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name)

/** Every entry under a listing, each folder before what it holds. */
export function* entriesUnder(listing: string | undefined, folder = ''): Generator<[path: string, entry: Entry]> {
  for (const entry of readListing(listing)) {
    const path = below(folder, entry.name)
    yield [path, entry]
    if (entry.kind === 'folder') yield* entriesUnder(entry.data, path)
  }
}
