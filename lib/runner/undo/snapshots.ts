import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beckonHome } from '../../server/host/home.ts'
import { attempt, realPath } from '../facts/real-path.ts'
import { capture } from './capture.ts'
import { placeFolder, storeFolder, uniqueName, writeWhole } from './store.ts'

/** A worktree, or a connected folder that is no repository. Paths are real. */
export interface Worktree {
  root: string
  /** The git folder that the project's worktrees share. */
  git?: string | undefined
  /** All of the project's, since one may lie inside another. */
  worktrees: string[]
}

export interface Snapshot extends Worktree {
  listing: string
  gitListing?: string | undefined
  /** Bytes that the store grew by. */
  added: number
}

/** A snapshot, and the call that it came before. */
export interface Saved extends Snapshot {
  call: string
  /** The call in one line, masked. */
  summary: string
  session?: string | undefined
  at: number
  /** For an undo: the whole paths that it changed. */
  changed?: string[]
}

export async function takeSnapshot({ root, git, worktrees }: Worktree): Promise<Snapshot> {
  const home = realPath(beckonHome())
  const hasGit = git !== undefined && existsSync(git)
  const [files, history] = await Promise.all([
    capture({ root, isGit: false, apart: [home, ...worktrees, ...(hasGit ? [git] : [])] }),
    hasGit ? capture({ root: git, isGit: true, apart: [home, ...worktrees] }) : undefined,
  ])
  const added = files.added + (history?.added ?? 0)
  return { root, git, worktrees, listing: files.listing, gitListing: history?.listing, added }
}

export function keep(saved: Saved): void {
  writeWhole(join(placeFolder(saved.root), `${uniqueName()}.call`), JSON.stringify(saved))
}

export function placeFolders(): string[] {
  const places = join(storeFolder(), 'places')
  return (attempt(() => readdirSync(places)) ?? []).map((name) => join(places, name))
}

/** The records in one of `placeFolders`, newest first. */
export function savedIn(folder: string): (Saved & { file: string })[] {
  return (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith('.call'))
    .map((name) => join(folder, name))
    .flatMap((file) => attempt(() => ({ file, ...(JSON.parse(readFileSync(file, 'utf8')) as Saved) })) ?? [])
    .sort((a, b) => b.at - a.at)
}
