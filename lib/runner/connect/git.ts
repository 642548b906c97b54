import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'

/** What git prints in `root`; nothing where there is no git or no repository. */
function git(root: string, ...args: string[]): string {
  const { status, stdout } = spawnSync('git', args, {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  })
  return status === 0 ? stdout.trim() : ''
}

/** Whether git tracks `path`, or anything under it. */
export const isTracked = (root: string, path: string): boolean => git(root, 'ls-files', '--', path) !== ''

/** The ignore list that stays on this machine, and where `root` lies in the repository. */
export function localIgnores(root: string): { file: string; prefix: string } | null {
  const file = git(root, 'rev-parse', '--git-path', 'info/exclude')
  return file ? { file: resolve(root, file), prefix: git(root, 'rev-parse', '--show-prefix') } : null
}
