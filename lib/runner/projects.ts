import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isWithin, normalizePath } from '../core/scopes/paths.ts'
import { beckonHome } from '../server/host/home.ts'
import type { RunnerName } from './agents/names.ts'
import { realPath } from './facts/real-path.ts'

/** One runner's connection to a Beckon, as `beckon connect` saved it. */
export interface Link {
  runner: RunnerName
  /** A repository's main worktree, or a folder that is in none. Null for every folder. */
  root: string | null
  /** The git folder that its worktrees share. */
  git?: string | undefined
  url: string
  agent_id: string
  key: string
  /** Whether the person chose to trust programs by name where no sandbox can start. */
  trust_programs?: boolean | undefined
  /** Only where version 0.1 put the hook in the folder's own settings: the files that it made there. */
  created?: string[]
}

export type Project = Link & { root: string }

export const projectsFile = (): string => join(beckonHome(), 'projects.json')

export function readProjects(): Project[] {
  try {
    const projects: Project[] = JSON.parse(readFileSync(projectsFile(), 'utf8').trim())
    if (projects.every(({ root, url, key }) => root && url && key)) return projects
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return []
  }
  throw new Error(`${projectsFile()} cannot be read. Mend or delete it, then run "beckon connect" again.`)
}

/** The connected projects that hold `folder`, innermost first. */
export const projectsAround = (folder: string, runner?: string): Project[] =>
  readProjects()
    .filter((project) => project.runner === (runner ?? project.runner))
    .filter(({ root }) => isWithin(normalizePath(root), normalizePath(realPath(folder))))
    .sort((a, b) => b.root.length - a.root.length)
