import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ChangedFile, Changes } from '../../contract/sessions.ts'
import { git } from './git.ts'
import { attempt } from './real-path.ts'

const MOST_FILES = 1000
const MOST_BYTES_COUNTED = 256 * 1024

/** How a worktree stood when a session began. */
export interface Beginning {
  at: number
  /** Null before the first commit. */
  head: string | null
  /** The files that were gone already, which have no time to go by. */
  deleted: string[]
}

const listed = (root: string, args: string[]): string[] => git(root, args)?.split('\0').filter(Boolean) ?? []

/** Empty while none is checked out. */
export const branchOf = (root: string): string =>
  git(root, ['symbolic-ref', '-q', 'HEAD'])?.trim().replace('refs/heads/', '') ?? ''

export const beginningOf = (root: string): Beginning => ({
  at: Date.now(),
  head: git(root, ['rev-parse', '--verify', '-q', 'HEAD'])?.trim() ?? null,
  deleted: listed(root, ['ls-files', '-z', '--deleted']),
})

function linesIn(file: string): number {
  const stats = lstatSync(file)
  const text = stats.isFile() && stats.size <= MOST_BYTES_COUNTED ? readFileSync(file, 'latin1') : ''
  return text === '' || text.includes('\0') ? 0 : text.replace(/\n$/, '').split('\n').length
}

/** What has changed since, committed or not. Earlier work that has not been touched again is left out. */
export function changesSince(root: string, { at, head, deleted }: Beginning): Changes {
  const wereGone = new Set(deleted)
  function isTouched(path: string): boolean {
    const stats = attempt(() => lstatSync(join(root, path)))
    return stats ? stats.ctimeMs >= at : !wereGone.has(path)
  }
  const rows = head ? listed(root, ['diff', '--numstat', '-z', '--no-renames', '--relative', head, '--']) : []
  const changed = rows.flatMap((row): ChangedFile[] => {
    const [, added, removed, path] = /^(\S+)\t(\S+)\t(.+)$/s.exec(row) ?? []
    return path && isTouched(path) ? [{ path, added: Number(added) || 0, removed: Number(removed) || 0 }] : []
  })
  const made = listed(root, ['ls-files', '-z', '--others', '--exclude-standard', ...(head ? [] : ['--cached'])])
    .filter(isTouched)
    .slice(0, MOST_FILES)
    .map((path) => ({ path, added: attempt(() => linesIn(join(root, path))) ?? 0, removed: 0 }))
  const commits = Number(git(root, ['rev-list', '--count', head ? `${head}..HEAD` : 'HEAD', '--']))
  return { files: [...changed, ...made].slice(0, MOST_FILES), commits }
}
