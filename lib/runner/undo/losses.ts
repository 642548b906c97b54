import { basename, join, relative } from 'node:path'
import { isBuildFile } from '../../core/scopes/build-output.ts'
import { matchSegment } from '../../core/scopes/glob.ts'
import type { Discard } from '../../core/shell/effects.ts'
import { holds } from '../facts/repository.ts'
import { Ignored, repositoryOver } from './ignored.ts'
import type { Snapshot } from './snapshots.ts'
import { type Entry, entriesUnder, readListing } from './store.ts'

const isGitName = (name: string): boolean => name.toLowerCase() === '.git'
/** As on macOS, where other letter case, and the other spelling of an accent, name the same file. */
const folded = (name: string): string => name.toLowerCase().normalize()
const isNamedBy = (glob: string, name: string): boolean =>
  matchSegment(glob, name) || matchSegment(folded(glob), folded(name))

/** Says what a step would lose that a snapshot cannot bring back. Each answer is a reason, or null for nothing. */
export class Losses {
  private readonly ignored = new Ignored()
  private readonly snapshot: Snapshot

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot
  }

  /** `pattern` is a whole path in the snapshot's root, and may hold globs. */
  ofDelete(pattern: string): string | null {
    const { root, listing } = this.snapshot
    const globs = relative(root, pattern).split(/[/\\]/).filter(Boolean)
    return globs.length === 0 ? 'It deletes the project’s own folder.' : this.ofMatches(root, listing, globs)
  }

  /** Git may touch any file of the worktree that it runs in. */
  ofDiscard({ folder, ignored }: Discard): string | null {
    const { root, listing } = this.snapshot
    const repository = repositoryOver(join(folder, '.git'))
    if (!repository || !holds(root, repository)) return 'The repository reaches beyond the project.'
    for (const [path, entry] of entriesUnder(listing, root)) {
      const isReached = (holds(repository, path) && (ignored || !entry.ignored)) || holds(path, repository)
      if (entry.kind === 'unheld' && isReached) return this.notHeld(path)
      if (entry.kind === 'build' && isReached && !this.isBuild(path, entry)) return this.notHeld(path)
    }
    return null
  }

  private notHeld(path: string): string {
    return `The snapshot does not hold ${relative(this.snapshot.root, path)}, which is too large or cannot be read.`
  }

  /** Asked afresh: git may have begun to track it. */
  private isBuild(path: string, { kind }: Entry): boolean {
    return kind === 'build' && this.ignored.isBuildOutput(path)
  }

  private ofMatches(folder: string, listing: string | undefined, globs: string[]): string | null {
    const [glob = '', ...rest] = globs
    const isDeep = glob === '**' && rest.length > 0
    const here = isDeep ? this.ofMatches(folder, listing, rest) : null
    if (here) return here
    for (const entry of readListing(listing)) {
      if (!isNamedBy(glob, entry.name)) continue
      const path = `${folder}/${entry.name}`
      const loss = rest.length === 0 ? this.ofNamed(path, entry) : this.ofWithin(path, entry, isDeep ? globs : rest)
      if (loss) return loss
    }
    return null
  }

  private ofWithin(path: string, entry: Entry, globs: string[]): string | null {
    const { git, gitListing } = this.snapshot
    if (path === git) return this.ofMatches(path, gitListing, globs)
    if (entry.kind === 'folder') return this.ofMatches(path, entry.data, globs)
    // A search does not go through a link, nor into a file.
    if (entry.kind === 'file' || (globs[0] === '**' && entry.stamp !== undefined)) return null
    if (entry.kind === 'link') return `It deletes through the link ${relative(this.snapshot.root, path)}.`
    return this.ofHeld(path, entry)
  }

  private ofNamed(path: string, entry: Entry): string | null {
    const name = relative(this.snapshot.root, path)
    if (name.split(/[/\\]/).some(isGitName)) return 'It deletes a repository’s history.'
    if (entry.kind !== 'build') {
      const ignored = this.ignored.has(path)
      if (ignored === null) return `Git cannot tell whether it ignores ${name}.`
      if (ignored) return isBuildFile(basename(path)) ? null : `It deletes ${name}, which git ignores.`
    }
    const loss = this.ofHeld(path, entry)
    if (loss || entry.kind !== 'folder') return loss
    for (const [inner, each] of entriesUnder(entry.data, path)) {
      const lost = isGitName(each.name) ? 'It deletes a repository’s history.' : this.ofHeld(inner, each)
      if (lost) return lost
    }
    return null
  }

  private ofHeld(path: string, entry: Entry): string | null {
    if (entry.kind === 'apart') return `${relative(this.snapshot.root, path)} is no part of this worktree.`
    return entry.data !== undefined || this.isBuild(path, entry) ? null : this.notHeld(path)
  }
}
