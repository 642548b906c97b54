import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beckonHome } from '../server/host/home.ts'
import type { RunnerName } from './agents/names.ts'
import { realPath } from './facts/real-path.ts'
import { gitFolderOf, holds, linkedWorktrees, repositoriesAround } from './facts/repository.ts'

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
  /** The runner's user-wide settings that hold the hooks and the MCP server. */
  files?: { hooks: string; mcp: string }
  /** How long a call waits for a person, in seconds. */
  wait?: number | undefined
  /** The worktrees that it had when its settings were last written. */
  seen?: string[]
  /** For every folder: the person's token, with which each repository is given an agent at first use. */
  token?: string | undefined
  /** For every folder: whether the person agreed to the starter grant for those agents. */
  starter?: boolean
  /** It was made in that way, and goes with the connection for every folder. */
  by_global?: boolean | undefined
  /** Only where version 0.1 put the hook in the folder's own settings: the files that it made there. */
  created?: string[]
}

export type Project = Link & { root: string }

export const projectsFile = (): string => join(beckonHome(), 'projects.json')

export const isProject = (link: Link): link is Project => link.root !== null

export function readLinks(): Link[]
export function readLinks(ifMissing: null): Link[] | null
export function readLinks(ifMissing: Link[] | null = []): Link[] | null {
  try {
    const links: Link[] = JSON.parse(readFileSync(projectsFile(), 'utf8').trim())
    if (links.every(({ root, url, key }) => (root || root === null) && url && key)) return links
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return ifMissing
  }
  throw new Error(`${projectsFile()} cannot be read. Mend or delete it, then run "beckon connect" again.`)
}

/** Those of `links` that hold `folder`, innermost first, each with the worktree that does. */
export function placesAround(folder: string, links: Link[]): { project: Project; root: string }[] {
  const real = realPath(folder)
  const around = repositoriesAround(real)
  return links
    .filter(isProject)
    .flatMap((project) => {
      const claimed = around.flatMap(({ git, worktree }) => (git === gitFolderOf(project) ? worktree : []))
      const roots = [project.root, ...claimed, ...linkedWorktrees(project).map((each) => each.folder)]
      return roots.filter((root) => holds(root, real)).map((root) => ({ project, root }))
    })
    .sort((a, b) => b.root.length - a.root.length)
    .filter(({ project }, at, all) => all.findIndex((each) => each.project === project) === at)
}

/** The connected projects that hold `folder`, innermost first. Those for every folder come last, as if for this one. */
export function projectsAround(folder: string, runner?: string): Project[] {
  const links = readLinks().filter((link) => link.runner === (runner ?? link.runner))
  const own = placesAround(folder, links).map(({ project }) => project)
  const global = links.filter((link) => link.root === null && !own.some((each) => each.runner === link.runner))
  return [...own, ...global.map((link) => ({ ...link, root: realPath(folder) }))]
}
