import type { RunnerName } from '../../runner/agents/names.ts'
import { applyChanges, type Plan, planChanges } from '../../runner/connect/changes.ts'
import { worktreesOf } from '../../runner/facts/repository.ts'
import { isProject, type Link, projectsFile, readLinks } from '../../runner/projects.ts'
import { savePrivate } from '../../runner/replace-file.ts'
import { exclusively } from '../local/lock.ts'

export type Cleared = Parameters<typeof planChanges>[2]

export const linksOf = (runner: RunnerName): Link[] => readLinks().filter((link) => link.runner === runner)

const withSeen = (link: Link): Link => (isProject(link) && !link.created ? { ...link, seen: worktreesOf(link) } : link)

/** The one way in which a runner's connections change: its settings are made to fit them. */
export function changeLinks(
  runner: RunnerName,
  change: (links: Link[]) => Link[] | Promise<Link[]>,
  cleared?: Cleared,
): Promise<Plan> {
  return exclusively(async () => {
    const links = (await change(linksOf(runner))).map(withSeen)
    const plan = planChanges(runner, links, cleared)
    savePrivate(projectsFile(), [...readLinks().filter((link) => link.runner !== runner), ...links])
    applyChanges(plan)
    return plan
  })
}
