import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { attempt } from '../facts/real-path.ts'
import { readState } from './capture.ts'
import { placeFolders, savedIn } from './snapshots.ts'
import { lookAt } from './stamps.ts'
import { blobPath, isShared, LIMITS, MB, placeFolder, readListing, storeFolder, writeWhole } from './store.ts'

const HOUR_MS = 60 * 60_000
const EVERY_BYTES = 256 * MB
/** Another session may be about to name what is younger than this. */
const FRESH_MS = 2 * 60_000

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? []
const ageOf = (path: string, now: number): number => now - (lookAt(path)?.ctimeMs ?? now)

/** The blobs that are to stay, and their size. */
class Kept {
  readonly blobs = new Set<string>()
  bytes = 0
  /** Apart from `blobs`, since a file may have the same content as a listing. */
  private readonly listings = new Set<string>()

  add(listing: string | undefined): void {
    if (!listing || this.listings.has(listing)) return
    this.listings.add(listing)
    this.addBlob(listing, lookAt(blobPath(listing))?.size ?? 0)
    for (const { kind, data, size = 0 } of attempt(() => readListing(listing)) ?? []) {
      if (kind === 'folder') this.add(data)
      else if (kind === 'file' && data) this.addBlob(data, size)
    }
  }

  private addBlob(blob: string, size: number): void {
    const isFree = this.blobs.has(blob) || (isShared(blob) && (lookAt(blobPath(blob))?.nlink ?? 0) > 1)
    this.blobs.add(blob)
    if (!isFree) this.bytes += size
  }
}

/** Drops the oldest snapshots until the rest are within the limits, and then all that nothing names. */
export function prune(now = Date.now()): void {
  const { bytes, days, snapshotsOfFolder } = LIMITS.store
  const kept = new Kept()
  const inUse = new Set<string>()
  const records = placeFolders()
    .flatMap((folder) => savedIn(folder).map((saved, rank) => ({ rank, ...saved })))
    .sort((a, b) => b.at - a.at)
  for (const { file, at, rank, root, git, listing, gitListing } of records) {
    if (kept.bytes > bytes || rank >= snapshotsOfFolder || now - at > days * 24 * HOUR_MS) {
      rmSync(file, { force: true })
      continue
    }
    for (const each of [listing, gitListing]) kept.add(each)
    for (const each of [root, git]) if (each) inUse.add(placeFolder(each))
  }
  for (const folder of placeFolders()) {
    if (!inUse.has(folder) && ageOf(folder, now) > FRESH_MS && savedIn(folder).length === 0) {
      rmSync(folder, { recursive: true, force: true })
      continue
    }
    const state = readState(folder)
    for (const [, [, listing]] of state?.folders ?? []) kept.add(listing)
    const spare = namesIn(folder).filter((name) => /^index-|\.draft$/.test(name) && name !== state?.index)
    for (const name of spare) if (ageOf(join(folder, name), now) > FRESH_MS) rmSync(join(folder, name), { force: true })
  }
  const blobs = join(storeFolder(), 'blobs')
  for (const group of namesIn(blobs))
    for (const file of namesIn(join(blobs, group)).map((name) => join(blobs, group, name)))
      if (!kept.blobs.has(basename(file)) && ageOf(file, now) > FRESH_MS) rmSync(file, { force: true })
}

/** Prunes once an hour, and sooner when much has been added. The file has the time, and then a line for each addition. */
export function pruneIfDue(added: number): void {
  const file = join(storeFolder(), 'pruned')
  const [at = 0, ...sizes] = attempt(() => readFileSync(file, 'utf8').split('\n').map(Number)) ?? []
  if (Date.now() - at < HOUR_MS && sizes.reduce((sum, size) => sum + size, added) < EVERY_BYTES) {
    if (added > 0) appendFileSync(file, `\n${added}`)
    return
  }
  writeWhole(file, String(Date.now()))
  prune()
}
