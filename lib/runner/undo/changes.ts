import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { git } from '../facts/git.ts'
import { attempt } from '../facts/real-path.ts'
import type { Saved, Snapshot } from './snapshots.ts'
import { type Entry, entriesUnder, readBlob, readListing } from './store.ts'

/** How one whole path differs between a snapshot and the present. */
export interface Change {
  path: string
  saved?: Entry | undefined
  present?: Entry | undefined
}

export interface Plan {
  /** Each folder before what it holds. One with nothing saved is removed. */
  changes: Change[]
  /** Files that were made since, and stay. */
  newer: string[]
}

const listingOf = (entry: Entry | undefined): string | undefined => (entry?.kind === 'folder' ? entry.data : undefined)
const isHeld = (entry: Entry | undefined): boolean => entry?.data !== undefined

function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.kind === b?.kind && a?.mode === b?.mode && (a?.kind === 'folder' || a?.data === b?.data)
}

/** `atGit` takes over at the `.git` folder of a nested repository. */
function* differences(
  folder: string,
  saved: string | undefined,
  present: string | undefined,
  atGit?: (change: Change) => Change[],
): Generator<Change> {
  if (saved === present) return
  const byName = (listing?: string): Map<string, Entry> =>
    new Map(readListing(listing).map((each) => [each.name, each]))
  const [then, now] = [byName(saved), byName(present)]
  for (const name of new Set([...then.keys(), ...now.keys()])) {
    const change = { path: `${folder}/${name}`, saved: then.get(name), present: now.get(name) }
    if (!isHeld(change.saved ?? change.present)) continue
    if (name === '.git' && atGit && !change.saved) continue
    if (!isSame(change.saved, change.present)) yield change
    if (name === '.git' && atGit) yield* atGit(change)
    else yield* differences(change.path, listingOf(change.saved), listingOf(change.present), atGit)
  }
}

/** The commits at the tips of a saved git folder's branches. */
function tipsOf(listing: string | undefined): string[] {
  return [...entriesUnder(listing)].flatMap(([path, { kind, data = '' }]) => {
    if (kind !== 'file' || !/^(?:packed-refs$|refs\/heads\/|HEAD$)/.test(path)) return []
    return (
      attempt(() =>
        readBlob(data)
          .toString()
          .match(/^[\da-f]{40,64}(?= refs\/heads\/|$)/gm),
      ) ?? []
    )
  })
}

/** Whether the repository is gone, or another has taken its place. */
function isLost(folder: string, saved: string | undefined): boolean {
  if (!['HEAD', 'objects', 'refs'].every((name) => existsSync(join(folder, name)))) return true
  return git(folder, ['cat-file', '--batch-check'], `${tipsOf(saved).join('\n')}\n`)?.match(/\w missing$/m) != null
}

/** A repository that is whole keeps its index, its branches and its stash. One that is lost comes back as it was. */
function gitChanges(folder: string, saved: string | undefined, present: string | undefined): Change[] {
  const all = [...differences(folder, saved, present)].filter(({ path }) => !path.endsWith('.lock'))
  const isIn = (name: string, { path }: Change): boolean => path.startsWith(`${folder}/${name}`)
  if (!all.some((change) => change.saved)) return []
  // A loose branch of the newcomer's would hide a packed one of the same name.
  if (isLost(folder, saved)) return all.filter((change) => change.saved || isIn('refs/', change))
  // Objects also go when git packs them.
  const wasPacked = all.some((change) => !change.saved && isIn('objects/pack/', change))
  return wasPacked ? [] : all.filter((change) => !change.present && isIn('objects/', change))
}

/** Only what the undo changed, and never at the cost of a repository's history. */
function planForUndo(saved: Saved, present: Snapshot): Plan {
  const changed = new Set(saved.changed)
  const inGit = saved.git && saved.gitListing ? [...differences(saved.git, saved.gitListing, present.gitListing)] : []
  const inRoot = [...differences(saved.root, saved.listing, present.listing)]
  const isHistory = ({ path }: Change): boolean => path.slice(saved.root.length).includes('/.git/')
  const changes = [...inRoot.filter((each) => each.saved || !isHistory(each)), ...inGit.filter((each) => each.saved)]
  return { changes: changes.filter(({ path }) => changed.has(path)), newer: [] }
}

/** What it takes to put a snapshot's files back. Of newer files, only the new name of one that was moved goes. */
export function planRestore(saved: Saved, present: Snapshot): Plan {
  if (saved.changed) return planForUndo(saved, present)
  const nested = (change: Change): Change[] =>
    gitChanges(change.path, listingOf(change.saved), listingOf(change.present))
  const all = [...differences(saved.root, saved.listing, present.listing, nested)]
  const missing = new Set(all.flatMap((each) => (!each.present && each.saved?.size ? [each.saved.data] : [])))
  const stays = ({ path, saved: then, present: now }: Change): boolean =>
    !then && !path.slice(saved.root.length).includes('/.git/') && !(now?.kind === 'file' && missing.has(now.data))
  const history = saved.git && saved.gitListing ? gitChanges(saved.git, saved.gitListing, present.gitListing) : []
  return {
    changes: [...all.filter((change) => !stays(change)), ...history],
    newer: all.filter((change) => stays(change) && change.present?.kind !== 'folder').map(({ path }) => path),
  }
}
