import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { isWithin, normalizePath } from '../../core/scopes/paths.ts'
import { attempt, realPath, withAncestors } from './real-path.ts'

// A worktree's `.git` file names a folder in the repository, and that folder's `gitdir` names the worktree. A command
// may have rewritten either. So one pointer is enough to gate a folder, and it takes both to count it as the project.

export interface Repository {
  /** The main worktree; for a bare repository, the git folder. */
  root: string
  /** The git folder that all its worktrees share. By default `.git` in the root. */
  git?: string | undefined
}

export const holds = (outer: string, path: string): boolean => isWithin(normalizePath(outer), normalizePath(path))

/** The home folder and those above it hold a person's keys and settings, so none of them is ever a project. */
export const isTooWide = (folder: string): boolean => holds(folder, realPath(homedir())) || folder === dirname(folder)

export const gitFolderOf = ({ root, git }: Repository): string => git ?? join(root, '.git')

/** Empty for anything but a plain file, since reading a pipe would never end. */
export const textIn = (file: string): string =>
  attempt(() => (statSync(file).isFile() ? readFileSync(file, 'utf8') : null)) ?? ''

/** Where a pointer file leads. */
function follow(file: string): string | null {
  const target = textIn(file)
    .trim()
    .replace(/^gitdir: /, '')
  return target ? realPath(resolve(dirname(file), target)) : null
}

/** The linked worktrees that the repository names, and whether each points back. */
export function linkedWorktrees(repository: Repository): { folder: string; agrees: boolean }[] {
  const list = join(gitFolderOf(repository), 'worktrees')
  return (attempt(() => readdirSync(list)) ?? []).flatMap((name) => {
    const pointer = follow(join(list, name, 'gitdir'))
    if (!pointer || isTooWide(dirname(pointer))) return []
    return { folder: dirname(pointer), agrees: follow(pointer) === realPath(join(list, name)) }
  })
}

export const worktreesOf = (repository: Repository): string[] => [
  ...(repository.root === repository.git ? [] : [repository.root]),
  ...linkedWorktrees(repository).flatMap(({ folder, agrees }) => (agrees ? folder : [])),
]

/** Codex's sandbox puts an empty `.git` in the temporary folder, and may leave it there. */
const isCodexPlaceholder = (folder: string): boolean => folder === '/tmp' && !existsSync('/tmp/.git/HEAD')

/** The worktrees around a real folder, innermost first, each with the repository that its `.git` claims. */
export function repositoriesAround(folder: string): (Repository & { git: string; worktree: string })[] {
  return withAncestors(folder)
    .filter((each) => existsSync(join(each, '.git')) && !isTooWide(each) && !isCodexPlaceholder(each))
    .map((worktree) => {
      const own = follow(join(worktree, '.git')) ?? realPath(join(worktree, '.git'))
      const git = follow(join(own, 'commondir'))
      if (!git) return { worktree, root: worktree, git: own }
      const isMain = basename(git) === '.git' && !isTooWide(dirname(git))
      return { worktree, root: isMain ? dirname(git) : git, git }
    })
}

const foldersIn = (folder: string): string[] =>
  (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))

/** A git folder, with those of its linked worktrees and submodules, whose names may have slashes. */
export function gitFoldersIn(git: string): string[] {
  const search = (folder: string): string[] =>
    existsSync(join(folder, 'HEAD')) ? gitFoldersIn(folder) : foldersIn(folder).flatMap(search)
  return [git, ...['worktrees', 'modules'].flatMap((kind) => foldersIn(join(git, kind))).flatMap(search)]
}

/** The `.git` file that a linked worktree's or a submodule's git folder names, if it points back. */
export function pointerTo(git: string): string | null {
  const submodule = /^\s*worktree = "?(.+?)"?\s*$/m.exec(textIn(join(git, 'config')))?.[1]
  const pointer = submodule ? resolve(git, submodule, '.git') : follow(join(git, 'gitdir'))
  return pointer && basename(pointer) === '.git' && follow(pointer) === git ? pointer : null
}

/** The repository around a real folder. A `.git` that claims another's git folder, unconfirmed, gives only its own. */
export function confirmedRepository(folder: string): { worktrees: string[]; git: string | null } {
  const [found] = repositoriesAround(folder)
  if (!found) return { worktrees: [folder], git: null }
  const { worktree, root, git } = found
  const worktrees = worktreesOf(found)
  const isConfirmed =
    root === worktree ? holds(root, git) || pointerTo(git) === join(root, '.git') : worktrees.includes(worktree)
  return isConfirmed ? { worktrees, git } : { worktrees: [worktree], git: null }
}
