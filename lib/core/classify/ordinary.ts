import type { Facts } from '../../contract/facts.ts'
import { KNOWN_RUNNERS } from '../../runner/agents/names.ts'
import { type Need, needOf } from '../decisions/needs.ts'
import { hasGlob, matchSegment } from '../scopes/glob.ts'
import { isLoopback } from '../scopes/hosts.ts'
import { fromHome, isWithin, normalizePath, sessionRoot } from '../scopes/paths.ts'
import { PUBLIC_REGISTRIES } from '../scopes/registries.ts'
import { parseScope } from '../scopes/scopes.ts'
import type { Analysis } from '../shell/effects.ts'

// Where a scope is low risk because of the place that it names.

export interface Place {
  root: string | null
  facts: Facts
}

/** On macOS these lie under /private. */
const spell = (path: string): string => normalizePath(path).replace(/^\/private(?=\/(?:tmp|var)(?:\/|$))/, '')

const locate = (path: string, { facts }: Place): string => spell(path.replace(/^~(?=\/|$)/, () => facts.home ?? '~'))

const projectOf = ({ root, facts }: Place): string[] =>
  [root, ...(facts.worktrees ?? []).map(sessionRoot)].flatMap((folder) => (folder ? spell(folder) : []))

/** The temporary folder that holds `path`, and the folders in it that are no scratch: a project, or a home. */
function temporaryAround(path: string, place: Place): { folder: string; kept: string[] } | null {
  const { temp, home } = place.facts
  const project = projectOf(place)
  const folder = ['/tmp', sessionRoot(temp)]
    .flatMap((each) => (each ? spell(each) : []))
    .filter((each) => isWithin(each, path) && !project.includes(each) && each !== (home && spell(home)))
    .sort((a, b) => b.length - a.length)[0]
  if (!folder) return null
  return { folder, kept: [...project, ...(home ? [spell(home)] : [])].filter((each) => isWithin(folder, each)) }
}

function isScratch(path: string, place: Place): boolean {
  return temporaryAround(path, place)?.kept.every((folder) => !isWithin(folder, path)) ?? false
}

/** A glob in the temporary folder itself counts where it spells the start of a name, as `/tmp/shop-*` does. */
function deletesScratch(bound: string, deletes: readonly string[], place: Place): boolean {
  const around = temporaryAround(bound, place)
  if (!around || !isScratch(bound, place)) return false
  const { folder, kept } = around
  if (bound !== folder) return !kept.some((each) => isWithin(bound, each))
  const nameOf = (path: string): string => path.slice(folder.length + 1).split('/')[0] ?? ''
  const names = deletes
    .map(spell)
    .filter((path) => isWithin(folder, path))
    .map(nameOf)
    .filter((name) => name === '' || hasGlob(name))
  return (
    names.length > 0 &&
    names.every((name) => /^[^*?[]{2}/.test(name) && !kept.some((each) => matchSegment(name, nameOf(each))))
  )
}

/** A runner's plans and memories. Its skills and settings steer every later session, so they are not among them. */
function isRunnersNote(path: string, { facts }: Place): boolean {
  const inHome = fromHome(path, facts.home)
  const moved =
    facts.runner_folder && isWithin(spell(facts.runner_folder), path)
      ? path.slice(spell(facts.runner_folder).length + 1)
      : null
  return KNOWN_RUNNERS.some(({ folder, notes }) => {
    const rest = inHome?.startsWith(`${folder}/`) ? inHome.slice(folder.length + 1) : moved
    return rest !== null && notes?.test(rest)
  })
}

const isInProject = (path: string, place: Place): boolean => projectOf(place).some((folder) => isWithin(folder, path))

/** A scope at the risk that it has in this place. */
export function needIn(scope: string, place: Place, deletes: readonly string[] = []): Need {
  const { name, resource } = parseScope(scope)
  const path = resource !== null && name.startsWith('filesystem.') ? locate(resource, place) : null
  const isLow =
    path !== null &&
    (name === 'filesystem.write'
      ? isInProject(path, place) || isScratch(path, place) || isRunnersNote(path, place)
      : name === 'filesystem.delete' && deletesScratch(path, deletes, place))
  return isLow ? { scope, risk: 'low' } : needOf(scope, place.root)
}

/** What the text of a call needs in this place. */
export function needsShown({ scopes, deletes, secretsHanded }: Analysis, place: Place): Need[] {
  // A local program may have the project's own secrets.
  const foreign = secretsHanded.filter(
    (path) => !isInProject(locate(path, place), place) && !isScratch(locate(path, place), place),
  )
  const all = new Set([...scopes, ...foreign.map((path) => `secret.read:${path}`)])
  return [...all].map((scope): Need => {
    const { name, resource } = parseScope(scope)
    const isOpen = isLoopback(resource ?? '') || (place.facts.contained && PUBLIC_REGISTRIES.includes(resource ?? ''))
    // Whoever may send to a host may contact it.
    const isLow = name === 'network.external' && (isOpen || all.has(scope.replace('external', 'send')))
    return isLow ? { scope, risk: 'low' } : needIn(scope, place, deletes)
  })
}
