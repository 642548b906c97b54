import { existsSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { isBuildFolder } from '../../core/scopes/build-output.ts'
import { git } from '../facts/git.ts'
import { withAncestors } from '../facts/real-path.ts'
import { lookAt } from './stamps.ts'

/** Sandboxes leave an empty `.git` where they guard that name. */
function isRepository(folder: string): boolean {
  const stats = lookAt(join(folder, '.git'))
  return stats?.isFile() ? stats.size > 0 : stats !== undefined && existsSync(join(folder, '.git/HEAD'))
}

/** The innermost repository that a path is in. */
export const repositoryOver = (path: string): string | undefined => withAncestors(dirname(path)).find(isRepository)

const split = (list: string | null): string[] => list?.split('\0').filter(Boolean) ?? []

function listIgnored(repository: string): Set<string> | null {
  const listed = git(repository, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  if (listed === null) return null
  const paths = split(listed)
  // That list also has each folder that merely holds nothing else.
  const folders = paths.filter((path) => path.endsWith('/')).map((path) => `./${path.slice(0, -1)}\0`)
  const confirmed =
    folders.length > 0 ? split(git(repository, ['check-ignore', '-z', '--stdin'], folders.join(''))) : []
  return new Set([...paths.filter((path) => !path.endsWith('/')), ...confirmed].map((path) => join(repository, path)))
}

/** What git ignores now. It asks each repository once, and only when needed. */
export class Ignored {
  private readonly lists = new Map<string, Set<string> | null>()

  /** Null when its repository does not answer. */
  has(path: string): boolean | null {
    const repository = repositoryOver(path)
    if (!repository) return false
    if (!this.lists.has(repository)) this.lists.set(repository, listIgnored(repository))
    const list = this.lists.get(repository)
    return list ? withAncestors(join(path)).some((each) => list.has(each)) : null
  }

  /** A folder with a tracked file, or with a repository of its own, holds work, whatever it is called. */
  isBuildOutput(folder: string): boolean {
    const ignored = this.has(folder) === true
    const marks = ignored && ['CACHEDIR.TAG', 'pyvenv.cfg'].some((name) => existsSync(join(folder, name)))
    if (!(marks || isBuildFolder(basename(folder), ignored)) || existsSync(join(folder, '.git'))) return false
    const repository = repositoryOver(folder)
    if (ignored || !repository) return true
    return !git(repository, ['ls-files', '--', `:(literal)${relative(repository, folder)}`])
  }
}
