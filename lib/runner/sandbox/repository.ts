import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt, realPath, withAncestors } from '../facts/real-path.ts'

// Read from git's own files, since the hook starts no process for this.

export interface Repository {
  /** The folder that all the worktrees share, usually `.git`. Null outside a repository. */
  gitFolder: string | null
  /** The main one first. */
  worktrees: string[]
  /** The shared folder, and those of each linked worktree and submodule. */
  gitFolders: string[]
  /** The `.git` files that lead to them. */
  pointers: string[]
}

export const textIn = (file: string): string => attempt(() => readFileSync(file, 'utf8')) ?? ''

const foldersIn = (folder: string): string[] =>
  (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))

const isFile = (path: string): boolean => attempt(() => statSync(path).isFile()) ?? false

function follow(file: string): string | null {
  const target = textIn(file).replace(/^gitdir: /, '')
  return target.trim() ? realPath(resolve(dirname(file), target.trimEnd())) : null
}

/** A submodule's name may have slashes. */
const nestedIn = (gitFolder: string): string[] => {
  const search = (folder: string): string[] =>
    existsSync(join(folder, 'HEAD')) ? [folder, ...nestedIn(folder)] : foldersIn(folder).flatMap(search)
  return ['worktrees', 'modules'].flatMap((kind) => foldersIn(join(gitFolder, kind))).flatMap(search)
}

/** A contained program can write one end of such a link, so a folder counts only if it points back. */
function pointerTo(gitFolder: string): string[] {
  const submodule = /^\s*worktree = "?(.+?)"?\s*$/m.exec(textIn(join(gitFolder, 'config')))?.[1]
  const pointer = submodule ? resolve(gitFolder, submodule, '.git') : follow(join(gitFolder, 'gitdir'))
  return pointer && basename(pointer) === '.git' && follow(pointer) === gitFolder ? [pointer] : []
}

export function repositoryAt(root: string): Repository {
  const top = withAncestors(root).find((folder) => existsSync(join(folder, '.git')))
  const entry = top && join(top, '.git')
  const own = entry && (isFile(entry) ? follow(entry) : realPath(entry))
  if (!top || !own || !existsSync(join(own, 'HEAD')))
    return { gitFolder: null, worktrees: [root], gitFolders: [], pointers: [] }
  const isLinked = basename(dirname(own)) === 'worktrees'
  const gitFolder = isLinked ? dirname(dirname(own)) : own
  const gitFolders = [gitFolder, ...nestedIn(gitFolder)]
  const main = basename(gitFolder) === '.git' ? [dirname(gitFolder)] : []
  const linked = foldersIn(join(gitFolder, 'worktrees')).flatMap(pointerTo).map(dirname)
  const pointers = [...gitFolders.flatMap(pointerTo), ...(isFile(entry) ? [entry] : [])]
  return {
    gitFolder,
    worktrees: [...new Set([...main, ...linked, top])],
    gitFolders,
    pointers: [...new Set(pointers)],
  }
}
