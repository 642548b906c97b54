import type { Push } from '../../contract/facts.ts'
import type { Remotes } from '../../contract/grants.ts'
import { parseScope, scopeProblem } from './scopes.ts'

export const PUSH_SCOPE = 'git.push'
export const FORCE_SCOPE = 'git.destructive'

/** A push to a place that cannot be told needs the scope for every place. */
export function pushScope({ remote, ref }: Pick<Push, 'remote' | 'ref'>): string {
  const scope = `${PUSH_SCOPE}:${remote}/${ref}`
  return remote && ref && !remote.includes('*') && !scopeProblem(scope) ? scope : PUSH_SCOPE
}

/** The push that a scope names, as far as a scope can tell. */
export function pushOfScope(scope: string): Push | null {
  const { name, resource } = parseScope(scope)
  const [, remote, ref] = (name === PUSH_SCOPE && /^([\w.-]+)\/(.+)$/.exec(resource ?? '')) || []
  return remote && ref ? { remote, ref, forced: false, commits_first: false } : null
}

/** A token may stand as the user, the password or the query of a web address. */
export const withoutCredentials = (address: string): string =>
  address.replace(/^(https?:\/\/)(?:[^/]*@)?([^?#]*).*/is, '$1$2').replace(/^(\w+:\/\/[^/:]*):[^/]*@/, '$1@')

/** For a name that git could not be asked about. */
export const looksLikeTag = (name: string): boolean =>
  /^(?:v\d+|(?:.*@|[\w-]*v)?\d+\.\d+)(?:[.+-][\w.+-]+)?$/.test(name)

const SHARED_BRANCH = /^(?:main|master|trunk|prod|production|release|gh-pages)$/

/** Whether it only adds to one branch, other than one that everybody builds on or that goes live. */
export function isTopicPush({ remote, address, ref, default_branch, forced, tip }: Push): boolean {
  if (!remote || !ref || address === null || forced) return false
  return ref !== default_branch && !SHARED_BRANCH.test(ref) && !/^refs\/|\*/.test(ref) && !(!tip && looksLikeTag(ref))
}

const names = (scope: string, remote: string): boolean => scope.startsWith(`${PUSH_SCOPE}:${remote}/`)

/** The addresses that a grant of `scopes` is bound to, when it is given for these pushes. */
export function remotesOf(scopes: readonly string[], pushes: readonly Push[] = []): Remotes | undefined {
  const bound = pushes.flatMap(({ remote, address }) =>
    remote && address && scopes.some((scope) => names(scope, remote)) ? [[remote, address]] : [],
  )
  return bound.length > 0 ? Object.fromEntries(bound) : undefined
}

/** A grant's scopes, less those for a branch that these pushes force, or whose remote now leads elsewhere. */
export function scopesHolding(
  { scopes, remotes }: { scopes: string[]; remotes?: Remotes | null },
  pushes: readonly Push[] = [],
): string[] {
  const forced = scopes.includes(FORCE_SCOPE) ? [] : pushes.filter((push) => push.forced)
  const moved = Object.entries(remotes ?? {}).filter(([remote, address]) => {
    const there = pushes.filter((push) => names(pushScope(push), remote))
    return there.length === 0 || there.some((push) => push.address !== address)
  })
  if (forced.length + moved.length === 0) return scopes
  return scopes.filter(
    (scope) =>
      !(forced.length > 0 && scope.startsWith(`${PUSH_SCOPE}:`)) && !moved.some(([name]) => names(scope, name)),
  )
}

/** What an approval of these very pushes holds to, as text. Null if nothing was looked up. */
export function pushIdentity(pushes: readonly Push[] = []): string | null {
  if (pushes.every(({ address }) => address === undefined)) return null
  return JSON.stringify(pushes.map((push) => [push.address, push.ref, push.forced, push.tip, push.uncommitted?.digest]))
}

/** The pushes that were allowed, with the commits that their command turned out to make. Null if that adds nothing. */
export function asPushed(allowed: readonly Push[], reported: readonly Push[]): Push[] | null {
  const pushed = allowed.map((push) => {
    const sent = reported.find(({ address, ref }) => address === push.address && ref === push.ref)
    if (!sent || !push.commits_first || sent.tip === push.tip) return push
    const { tip, commit_count, commits, size } = sent
    return { ...push, tip, commit_count, commits, size, commits_first: false, uncommitted: undefined }
  })
  return pushed.some((push, at) => push !== allowed[at]) ? pushed : null
}

/** Pushes as a receipt signs them. A signature can never be erased, so it names commits by their ids alone. */
export const withoutSubjects = (pushes: readonly Push[]): Push[] =>
  pushes.map((push) => ({ ...push, commits: push.commits?.map(({ id }) => ({ id, subject: '' })) }))

/** The same with their subjects again, as far as `shown` has them. */
export function withSubjects(pushes: readonly Push[] = [], shown: readonly Push[] = []): Push[] {
  const known = new Map(shown.flatMap(({ commits = [] }) => commits.map((commit) => [commit.id, commit] as const)))
  return pushes.map((push) => ({ ...push, commits: push.commits?.map((commit) => known.get(commit.id) ?? commit) }))
}
