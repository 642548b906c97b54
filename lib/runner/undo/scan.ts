import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { isBuildFolder } from '../../core/scopes/build-output.ts'
import { attempt } from '../facts/real-path.ts'
import { Ignored } from './ignored.ts'
import { lookAt, settledStamp, stampOf, UNSETTLED } from './stamps.ts'
import { below, type Entry, isShared, LIMITS, MB, putBlob, readListing, shareBlob } from './store.ts'

/** A folder that has snapshots of its own: a worktree, or the git folder that worktrees share. */
export interface Place {
  root: string
  isGit: boolean
  /** What may lie in it and is no part of it. */
  apart: string[]
}

/** A folder as it was last read, with the totals of all that is under it. */
export type Folder = [stamp: string, listing: string, bytes: number, files: number]

/** What a scan knows of a place. Paths are from its root, which is the empty one. */
export interface Known {
  folders: Map<string, Folder>
  /** The stamps of the files that were read since the index was written. */
  loose: Map<string, string>
}

export class TooMuch extends Error {}

const SHARED_FROM = 4 * MB
/** Git replaces these and never writes into one, so the stamp of their folder tells all. */
const REPLACED_WHOLE = /^(?:(?:modules\/.+\/|lfs\/)?objects|(?:logs\/)?refs\/(?:remotes|tags))\//

/** The path from its git folder, if it is in one. */
export const inGitFolder = ({ isGit }: Pick<Place, 'isGit'>, path: string): string | undefined =>
  isGit ? path : /(?:^|\/)\.git\/(.*)/s.exec(path)?.[1]

export const needsWatching = (place: Place, path: string): boolean =>
  !REPLACED_WHOLE.test(inGitFolder(place, path) ?? '')

/** Null for what cannot be read, or has just become a link or a pipe. */
function readPlain(path: string): Buffer | null {
  const descriptor = attempt(() => openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK))
  if (descriptor === null) return null
  const content = attempt(() => (fstatSync(descriptor).isFile() ? readFileSync(descriptor) : null))
  closeSync(descriptor)
  return content
}

/** Whether an ignored folder is small enough to keep. It stops looking at the limit. */
function isSmall(folder: string, left = { ...LIMITS.ignoredFolder }): boolean {
  return (attempt(() => readdirSync(folder)) ?? []).every((name) => {
    const stats = lookAt(`${folder}/${name}`)
    if (--left.files < 0) return false
    if (stats?.isDirectory()) return isBuildFolder(name, true) || isSmall(`${folder}/${name}`, left)
    if (stats && stats.size <= LIMITS.ignoredFile) left.bytes -= stats.size
    return left.bytes >= 0
  })
}

/** Saves what has changed in a place. It reads only the folders that are marked unsettled, and new ones. */
export class Scan {
  /** Bytes that the store grew by. */
  added = 0
  private readonly total = { bytes: 0, files: 0 }
  private readonly ignored = new Ignored()
  private readonly deadline = Date.now() + LIMITS.snapshot.ms
  private readonly place: Place
  private readonly known: Known
  private readonly asksAfresh: boolean

  /** `asksAfresh`: earlier answers about what git ignores do not stand. */
  constructor(place: Place, known: Known, asksAfresh: boolean) {
    this.place = place
    this.known = known
    this.asksAfresh = asksAfresh
  }

  /** The listing of a folder, or null if it cannot be read. */
  folder(path: string): string | null {
    const last = this.known.folders.get(path)
    if (last && last[0] !== UNSETTLED) {
      this.count(last[2], last[3])
      return last[1]
    }
    const whole = `${this.place.root}/${path}`
    const stamp = settledStamp(lookAt(whole))
    const names = attempt(() => readdirSync(whole))
    if (!names) return null
    const { bytes, files } = this.total
    const before = new Map(attempt(() => readListing(last?.[1]))?.map((entry) => [entry.name, entry]))
    const entries = names.flatMap((name) => this.entry(below(path, name), name, before.get(name)) ?? [])
    const listing = this.put(Buffer.from(JSON.stringify(entries)))
    this.known.folders.set(path, [stamp, listing, this.total.bytes - bytes, this.total.files - files])
    return listing
  }

  private count(bytes: number, files: number): void {
    this.total.bytes += bytes
    this.total.files += files
    const { snapshot } = LIMITS
    if (this.total.bytes > snapshot.bytes) throw new TooMuch(`it would hold more than ${snapshot.bytes / MB} MB`)
    if (this.total.files > snapshot.files) throw new TooMuch(`it would hold more than ${snapshot.files} files`)
  }

  private put(content: Buffer): string {
    if (Date.now() > this.deadline) throw new Error('it is taking too long, and goes on with the next call')
    const { blob, added } = putBlob(content)
    this.added += added
    return blob
  }

  private entry(path: string, name: string, before: Entry | undefined): Entry | null {
    const whole = `${this.place.root}/${path}`
    const stats = lookAt(whole)
    // A name that is not text cannot be looked up.
    if (!stats) return { name, kind: 'unheld' }
    if (stats.isDirectory()) return this.subfolder(path, name, stats, before)
    // A socket or a pipe holds nothing.
    if (!stats.isFile() && !stats.isSymbolicLink()) return null
    const isSame = before?.stamp === stampOf(stats) && !(this.asksAfresh && before.kind === 'unheld')
    if (isSame) {
      this.count(before.data && !isShared(before.data) ? (before.size ?? 0) : 0, 1)
      return before
    }
    const stamp = settledStamp(stats)
    if (needsWatching(this.place, path)) this.known.loose.set(path, stamp)
    return { name, stamp, ...this.content(path, stats) }
  }

  private content(path: string, stats: Stats): Omit<Entry, 'name'> {
    const whole = `${this.place.root}/${path}`
    const { size } = stats
    if (stats.isSymbolicLink()) {
      const data = attempt(() => readlinkSync(whole))
      this.count(0, 1)
      return data === null || data.includes('\ufffd') ? { kind: 'unheld' } : { kind: 'link', data }
    }
    const file = { kind: 'file', mode: stats.mode & 0o777, size } as const
    const isGits = inGitFolder(this.place, path) !== undefined
    const shares = size >= SHARED_FROM && !needsWatching(this.place, path)
    const shared = shares && shareBlob(whole, `${stats.ino}:${size}:${stats.mtimeMs}`)
    if (shared) return { data: shared, ...file }
    const ignored = !isGits && size > LIMITS.ignoredFile && this.ignored.has(whole) === true
    if (ignored || size > (isGits ? LIMITS.snapshot.bytes : LIMITS.file)) return { kind: 'unheld', ignored }
    this.count(size, 1)
    const content = readPlain(whole)
    return content ? { data: this.put(content), ...file } : { kind: 'unheld' }
  }

  private subfolder(path: string, name: string, stats: Stats, before: Entry | undefined): Entry {
    const whole = `${this.place.root}/${path}`
    if (this.place.apart.includes(whole)) return { name, kind: 'apart' }
    const isGits = inGitFolder(this.place, `${path}/`) !== undefined
    const stands = !this.asksAfresh && before?.stamp === undefined && before?.ignored !== undefined
    const ignored = !isGits && (stands ? before.ignored === true : this.ignored.has(whole) === true)
    if (!isGits && (stands ? before.kind === 'build' : this.ignored.isBuildOutput(whole)))
      return { name, kind: 'build', ignored }
    const isUnchanged = Boolean(this.known.folders.get(path)?.[0])
    const isLarge = ignored && !isUnchanged && ((stands && before.kind === 'unheld') || !isSmall(whole))
    const data = isLarge ? null : this.folder(path)
    return data ? { name, kind: 'folder', data, mode: stats.mode & 0o7777, ignored } : { name, kind: 'unheld', ignored }
  }
}
