import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Edit } from '../connect/edits.ts'
import { holds } from '../facts/repository.ts'
import { isProject, type Link, type Project } from '../projects.ts'
import { sandboxProblem, sandboxPrograms } from './available.ts'
import { commonDirFiles, notesFolder, OWN_FOLDER } from './enter.ts'
import type { Policy } from './policy.ts'

// What the settings of Claude Code's and of Codex's sandbox have in common.

/** Why neither can start here, and how to get one; null if they can. macOS has its sandbox built in. */
export const ownSandboxProblem = (root?: string): string | null =>
  process.platform === 'darwin' && existsSync('/usr/bin/sandbox-exec') ? null : sandboxProblem(root)

/** Both would read such a path as a pattern. */
const isPattern = (path: string): boolean => /[*?[\]]/.test(path)

/** Why this runner's sandbox is left off in a project, though one could start. Beckon's is then used, where there is one. */
export function whyNotOwn({ runner, root }: Pick<Project, 'runner' | 'root'>): string | null {
  if (isPattern(root)) return 'the project’s path holds one of * ? [ ]'
  // Told to demand its sandbox, Claude Code would not even start.
  const lacksSocat = runner === 'claude-code' && process.platform === 'linux' && !sandboxPrograms(root).socat
  return lacksSocat ? 'socat is not installed' : null
}

export const projectsToContain = (links: Link[]): Project[] =>
  links.length > 0 && ownSandboxProblem() === null ? links.filter(isProject).filter((each) => !whyNotOwn(each)) : []

/** `folders` are the runner's own, which lie open only where the home folder is a temporary one. */
export function readOnlyPaths(policy: Policy, folders: string[]): string[] {
  const isOpen = (path: string): boolean => policy.writable.some((each) => holds(each, path))
  const others = [notesFolder(policy), ...folders].filter((path) => isOpen(dirname(path)))
  return [...policy.readOnly, ...commonDirFiles(policy), ...others]
}

export const commonDirEdits = (policy: Policy): Edit[] =>
  commonDirFiles(policy).map((file) => ({ file, text: OWN_FOLDER }))
