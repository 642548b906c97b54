import { existsSync, readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../facts/real-path.ts'
import { type Folder, type Known, needsWatching, type Place, Scan, TooMuch } from './scan.ts'
import { changedSince, lookAt, settledStamp, stampOf, UNSETTLED, writeIndex } from './stamps.ts'
import { blobPath, entriesUnder, makePrivateFolder, placeFolder, uniqueName, writeWhole } from './store.ts'

/** What one capture of a place leaves for the next. Sessions overwrite each other's, and any one of them is right. */
export interface State {
  root: string
  folders: [string, Folder][]
  loose: [string, string][]
  /** The file that holds the other stamps. */
  index?: string | undefined
  /** When every folder was last read. */
  readAt: number
  /** Why it was last found too large, and when. */
  tooMuch?: { why: string; at: number } | undefined
}

/** Up to about here, looking at each file is quicker than starting git. */
const MAX_LOOSE = 300
/** Whether a folder is build output depends on things that no stamp shows, such as what git tracks. */
const READ_ALL_MS = 60 * 60_000
const RETRY_MS = 5 * 60_000

export const readState = (folder: string): State | null =>
  attempt(() => JSON.parse(readFileSync(join(folder, 'state.json'), 'utf8')))

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

/** A listing names the listings below it, so those above a change are made anew too. */
function unsettle(known: Known, path: string): void {
  const folder = known.folders.get(path)
  if (folder) folder[0] = UNSETTLED
  if (path) unsettle(known, parentOf(path))
}

/** Marks the folders in which something has changed. Returns whether that is enough, or all must be read. */
async function markChanges({ root }: Place, known: Known, index: string | undefined): Promise<boolean> {
  const reported = index ? changedSince(index, root) : []
  const stampAt = (path: string): string => stampOf(lookAt(`${root}/${path}`))
  // While git is at work.
  const folders = [...known.folders].filter(([path, [stamp]]) => stamp !== stampAt(path))
  const files = [...known.loose].filter(([path, stamp]) => stamp !== stampAt(path))
  const indexed = await reported
  if (!indexed) return false
  const changed = [...files, ...indexed.filter((path) => !known.loose.has(path)).map((path) => [path, null] as const)]
  for (const [path] of folders) unsettle(known, path)
  let sameRules = true
  for (const [path, last] of changed) {
    const stats = lookAt(`${root}/${path}`)
    known.loose.set(path, settledStamp(stats))
    unsettle(known, parentOf(path))
    if (last !== UNSETTLED && /(?:^|\/)\.gitignore$/.test(path)) sameRules = false
  }
  return sameRules
}

/** Forgets the folders that a whole scan did not come to, with all below them. */
function forgetUnreached({ folders }: Known, marked: Set<Folder>): void {
  const isUnreached = (path: string): boolean => {
    const folder = folders.get(path)
    return !folder || marked.has(folder) || (path !== '' && isUnreached(parentOf(path)))
  }
  for (const path of folders.keys()) if (isUnreached(path)) folders.delete(path)
}

/** Hands the watching of settled files over to git. Returns the new index, if there are enough of them. */
function reindex(place: Place, known: Known, listing: string): string | undefined {
  const settled: [string, Stats][] = []
  const loose = new Map<string, string>()
  for (const [path, { stamp }] of entriesUnder(listing)) {
    if (stamp === undefined || !needsWatching(place, path)) continue
    const stats = lookAt(`${place.root}/${path}`)
    if (stats && stampOf(stats) === stamp) settled.push([path, stats])
    else loose.set(path, stamp)
  }
  known.loose = loose
  if (settled.length <= MAX_LOOSE) {
    for (const [path, stats] of settled) loose.set(path, stampOf(stats))
    return undefined
  }
  const index = `index-${uniqueName()}`
  writeIndex(join(placeFolder(place.root), index), settled)
  return index
}

/** Saves a place as it is now. Returns its listing, and how many bytes the store grew by. */
export async function capture(place: Place): Promise<{ listing: string; added: number }> {
  const { root } = place
  const folder = placeFolder(root)
  makePrivateFolder(folder)
  const found = readState(folder)
  const top = found?.folders.find(([path]) => path === '')?.[1]
  const isSound = found?.root === root && (!top || existsSync(blobPath(top[1])))
  const state: State = isSound ? found : { root, folders: [], loose: [], readAt: Date.now() }
  if (state.tooMuch && Date.now() - state.tooMuch.at < RETRY_MS) throw new Error(state.tooMuch.why)

  const known: Known = { folders: new Map(state.folders), loose: new Map(state.loose) }
  const isMarked = await markChanges(place, known, state.index && join(folder, state.index))
  const readsAll = !isMarked || Date.now() - state.readAt > READ_ALL_MS
  if (readsAll) for (const each of known.folders.values()) each[0] = UNSETTLED
  if (top && top[0] !== UNSETTLED) return { listing: top[1], added: 0 }

  function save(more: Partial<State>): void {
    const lists = { folders: [...known.folders], loose: [...known.loose] }
    const readAt = readsAll ? Date.now() : state.readAt
    writeWhole(join(folder, 'state.json'), JSON.stringify({ root, index: state.index, readAt, ...lists, ...more }))
  }
  const marked = new Set([...known.folders.values()].filter(([stamp]) => stamp === UNSETTLED))
  const scan = new Scan(place, known, readsAll)
  try {
    const listing = scan.folder('')
    if (!listing) throw new Error(`${root} cannot be read`)
    forgetUnreached(known, marked)
    const isDue = readsAll || [...known.loose.values()].filter(Boolean).length > MAX_LOOSE
    save(isDue && process.platform !== 'win32' ? { index: reindex(place, known, listing) } : {})
    return { listing, added: scan.added }
  } catch (error) {
    // What was saved so far stands, and the next capture goes on from there.
    attempt(() => save(error instanceof TooMuch ? { tooMuch: { why: error.message, at: Date.now() } } : {}))
    throw error
  }
}
