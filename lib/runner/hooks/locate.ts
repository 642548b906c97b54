import { beckonHome } from '../../server/host/home.ts'
import type { RunnerName } from '../agents/names.ts'
import { realPath } from '../facts/real-path.ts'
import { repositoriesAround } from '../facts/repository.ts'
import { ownCommand } from '../own-command.ts'
import { type Project, placesAround, projectsFile, readLinks } from '../projects.ts'

/** Where a session works, and the connection that gates it. */
export interface Place {
  project: Project
  root: string
  /** Under `--global`, in a repository that has no agent of its own yet. */
  isNew?: boolean
}

const REFRESH_MS = 55_000

/** The place of the first of `folders` that the user-wide hook gates. Version 0.1's connections have their own hook. */
export function locate(runner: RunnerName, folders: string[]): Place | null {
  const all = readLinks(null)
  if (!all)
    throw new Error(`${projectsFile()} is gone. Run "beckon connect ${runner}", or "beckon connect --remove --all".`)
  const links = all.filter((link) => link.runner === runner && !link.created)
  const global = links.find(({ root }) => root === null)
  for (const folder of folders) {
    const [place] = placesAround(folder, links)
    if (place) return place
    if (!global) continue
    const [repository] = repositoriesAround(realPath(folder))
    const root = repository?.worktree ?? realPath(folder)
    return { project: { ...global, root, git: repository?.git }, root, isNew: Boolean(repository && global.token) }
  }
  return null
}

/** Has a new repository given its agent, or a new worktree its settings. Both are rare, so the CLI does them. */
export async function refresh(runner: RunnerName, place: Place): Promise<Place> {
  const { execFile } = process.getBuiltinModule('node:child_process')
  const options = { cwd: place.root, env: { ...process.env, BECKON_HOME: beckonHome() }, timeout: REFRESH_MS }
  await new Promise((resolve) => execFile(process.execPath, [ownCommand(), 'refresh', runner], options, resolve))
  return locate(runner, [place.root]) ?? place
}
