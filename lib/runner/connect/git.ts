import { resolve } from 'node:path'
import { git } from '../facts/git.ts'

/** Whether git tracks `path`, or anything under it. */
export const isTracked = (root: string, path: string): boolean => Boolean(git(root, ['ls-files', '--', path]))

/** The ignore list that stays on this machine, and where `root` lies in the repository. */
export function localIgnores(root: string): { file: string; prefix: string } | null {
  const file = git(root, ['rev-parse', '--git-path', 'info/exclude'])?.trim()
  return file ? { file: resolve(root, file), prefix: git(root, ['rev-parse', '--show-prefix'])?.trim() ?? '' } : null
}
