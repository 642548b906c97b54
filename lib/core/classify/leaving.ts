import type { Facts } from '../../contract/facts.ts'
import type { Call } from '../../contract/gate.ts'
import type { Leaving } from '../../contract/requests.ts'
import type { Need } from '../decisions/needs.ts'
import { givesFullAccess } from '../scopes/full-access.ts'
import { isWithin } from '../scopes/paths.ts'
import { LEAVE_SCOPE, OPAQUE_SCOPE, parseScope, scopeProblem } from '../scopes/scopes.ts'
import { readExit } from './exit.ts'

const ALWAYS_CONSENTED = /^(?:git\.push|forge\.write|infra\.change|release\.publish|secret\.read|network\..+)$/

/** Whether this is an effect beyond the sandbox, to which a person has to consent. */
function reachesOut({ scope, risk }: Need, root: string | null): boolean {
  const { name, resource } = parseScope(scope)
  if (risk === 'low') return false
  if (name === 'filesystem.write' || name === 'filesystem.delete')
    return !(root && resource && isWithin(root, resource))
  return ALWAYS_CONSENTED.test(name)
}

/** Inside a sandbox, or behind a consent to leave it, it matters little which program runs. */
const lowerPrograms = (needs: Need[]): Need[] =>
  needs.map((need) => (parseScope(need.scope).name === 'shell.exec' ? { ...need, risk: 'low' } : need))

/**
 * What a command needs in order to run outside the sandbox, given what its text needs. The exit itself needs no consent
 * when the text shows all that will happen, and the runner has found nothing on the disk that says otherwise.
 */
function needsOutside(
  command: string,
  needs: Need[],
  { exit: facts }: Facts,
  root: string | null,
): { needs: Need[]; leaving: Leaving } {
  const { programs, isKnown, reachesRemote } = readExit(command)
  const hooks = facts?.hooks ?? []
  const doubt = facts?.doubt ?? (hooks.length > 0 ? 'The repository’s hooks would run outside too.' : undefined)
  const showsAll =
    isKnown && !needs.some(({ scope }) => scope === OPAQUE_SCOPE || /^shell\.exec:(?!gh$|ssh$)/.test(scope))
  const hasCause = reachesRemote || needs.some((need) => reachesOut(need, root))
  const leaving = { programs, full_access: programs.length === 0 || programs.some(givesFullAccess), hooks, doubt }
  // A level may let a contained program contact a host. With the person's credentials at hand, that takes consent.
  const consenting = (need: Need): Need =>
    need.scope.startsWith('network.') && need.risk === 'medium' ? { ...need, risk: 'high' } : need
  if (facts && !doubt && showsAll && hasCause) return { needs: needs.map(consenting), leaving }
  const scopes = (programs.length > 0 ? programs : ['*'])
    .map((program) => `${LEAVE_SCOPE}:${program}`)
    .map((scope) => (scope.includes('*') || scopeProblem(scope) ? LEAVE_SCOPE : scope))
  return { needs: [...lowerPrograms(needs), ...scopes.map((scope): Need => ({ scope, risk: 'high' }))], leaving }
}

/**
 * The needs of a shell command, by where it runs. `shown` are those of its text, and `stated` those of rules and of the
 * runner, whose bare `sandbox.leave` stands for whatever the exit turns out to need.
 */
export function placeCommand(
  { args, facts = {}, required_authority = [] }: Pick<Call, 'args' | 'facts' | 'required_authority'>,
  shown: Need[],
  stated: Need[],
  root: string | null,
): { needs: Need[]; leaving?: Leaving } {
  if (!required_authority.some((scope) => parseScope(scope).name === LEAVE_SCOPE))
    return { needs: [...(facts.contained && !facts.undo?.failed ? lowerPrograms(shown) : shown), ...stated] }
  // The first is the runner's. A second comes from a tool rule, and stays.
  const at = stated.findIndex(({ scope }) => scope === LEAVE_SCOPE)
  const { needs, leaving } = needsOutside(String(args.command), shown, facts, root)
  return { needs: [...needs, ...stated.filter((_, index) => index !== at)], leaving }
}
