import { DAY_SECONDS } from '../../contract/common.ts'
import { invalid } from '../../contract/errors.ts'
import type { GrantTerms, Lasts } from '../../contract/grants.ts'
import { isAnchored } from '../scopes/paths.ts'
import {
  normalizeScope,
  OPAQUE_SCOPE,
  parseScope,
  resourceKind,
  scopeProblem,
  scopesOverlap,
} from '../scopes/scopes.ts'

export const ONCE_SECONDS = 30 * 60
/** Also the end of a session grant whose session never ends: no grant is endless. */
export const STANDING_SECONDS = 30 * DAY_SECONDS

export interface Limits {
  lasts: Lasts
  scopes: string[]
  ttlSeconds: number
  maxUses: number | null
}

/** Scopes in their one spelling, or a 422 that names each bad one under `field`. */
export function readScopes(scopes: readonly string[], cwd: string | null | undefined, ...field: string[]): string[] {
  const issues = scopes.flatMap((scope, index) => {
    const message = scopeProblem(scope)
    return message ? [{ path: [index], message }] : []
  })
  if (issues.length > 0) throw invalid(issues, ...field)
  return [...new Set(scopes.map((scope) => normalizeScope(scope, cwd)))].sort()
}

function isRelativePath(scope: string): boolean {
  const { name, resource } = parseScope(scope)
  return resource !== null && resourceKind(name, resource) === 'path' && !isAnchored(resource)
}

export const needsTwoPeople = (scopes: readonly string[], twoPersonScopes: readonly string[]): boolean =>
  scopes.some((scope) => twoPersonScopes.some((guarded) => scopesOverlap(guarded, scope)))

export interface TermsContext {
  /** What is granted when the terms name no scopes. */
  scopes: string[]
  hasAction: boolean
  hasSession: boolean
  /** Why nothing but `once` will do, if so. */
  onceOnly: string | null
  /** Where relative paths start. */
  cwd: string | null | undefined
}

/** The limits that `terms` set, or a 422 under `field` that says why they cannot be given. */
export function resolveTerms(terms: GrantTerms, context: TermsContext, ...field: string[]): Limits {
  const refuse = (name: keyof GrantTerms, message: string): Error => invalid([{ path: [name], message }], ...field)
  const scopes = terms.scopes ? readScopes(terms.scopes, context.cwd, ...field, 'scopes') : context.scopes
  const once = terms.lasts === 'once'
  const exact = once && context.hasAction
  if (!once && context.onceOnly) throw refuse('lasts', `${context.onceOnly} It can be approved only once.`)
  if (!exact && scopes.some((scope) => parseScope(scope).name === OPAQUE_SCOPE))
    throw refuse('scopes', `${OPAQUE_SCOPE} is only ever approved once, for an exact action.`)
  if (!exact && scopes.length === 0)
    throw refuse('scopes', 'This has no scopes to grant. Approve it once, or name some.')
  const relative = !exact && terms.scopes && scopes.find(isRelativePath)
  if (relative) throw refuse('scopes', `${relative} has a relative path. Give the folder in full.`)
  if (terms.lasts === 'session' && !context.hasSession)
    throw refuse('lasts', 'There is no session for it to last for. Name one, or use once.')
  if (once && (terms.max_uses ?? 1) !== 1)
    throw refuse('max_uses', 'A grant that lasts once has one use. For more, use session or standing.')
  return {
    lasts: terms.lasts,
    scopes,
    ttlSeconds: terms.ttl_seconds ?? (once ? ONCE_SECONDS : STANDING_SECONDS),
    maxUses: once ? 1 : (terms.max_uses ?? null),
  }
}
