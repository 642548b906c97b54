import { realPath } from '../../runner/facts/real-path.ts'
import { repositoriesAround, worktreesOf } from '../../runner/facts/repository.ts'
import { type Link, projectsAround } from '../../runner/projects.ts'
import type { Cleared } from './links.ts'

export type Reach = Pick<Link, 'root' | 'git'>

/** The repository that holds a folder, or the folder itself if none does. */
export function reachOf(folder: string): Reach & { root: string } {
  const [repository] = repositoriesAround(realPath(folder))
  return repository ? { root: repository.root, git: repository.git } : { root: realPath(folder) }
}

/** The repository that holds a folder, if no runner is connected there. */
export const ungatedRepository = (folder: string): string | undefined =>
  projectsAround(folder).length === 0 ? repositoriesAround(realPath(folder))[0]?.root : undefined

/** Whether a connection is for this reach. Version 0.1 made one for each subfolder and worktree. */
export const isFor = ({ root }: Reach, link: Link): boolean =>
  link.root === root || (link.root !== null && link.created !== undefined && reachOf(link.root).root === root)

/** The folders whose own settings may hold a hook that would run beside the user-wide one. */
export function foldersOf({ root, git }: Reach, links: Link[]): Cleared {
  return [...(root === null ? [] : worktreesOf({ root, git }).map((folder) => ({ root: folder }))), ...links]
}
