import { type Level, maxRisk, type Risk, riskRank } from '../../contract/common.ts'
import { BeckonError } from '../../contract/errors.ts'
import type { Push } from '../../contract/facts.ts'
import { SUGGESTIONS, type Suggestion } from '../../contract/insights.ts'
import { remotesOf, scopesHolding } from '../scopes/pushes.ts'
import { authorityCovers, grantCovers, KNOWN_SCOPES, parseScope, scopesOverlap } from '../scopes/scopes.ts'
import { levelAllows } from './decide.ts'
import { needsTwoPeople, resolveTerms } from './grant-terms.ts'
import { type Need, needOf } from './needs.ts'
import { narrowScopes } from './recommend.ts'

/** A group of similar calls that the gate asked about only because no grant covered them, and that a person approved unedited. */
export interface Approved {
  scopes: string[]
  risk: Risk
  root: string | null
  home?: string | null
  pushes?: Push[] | undefined
  /** The scopes that its card recommended. They leave out what was low risk there, such as a contained program. */
  recommended?: string[] | undefined
  /** The agent's level at the time. */
  level: Level
  count: number
  /** How many of them fall within the length of the suggested grant. */
  recent: number
}

/** One agent's history, and how things stand now. */
export interface Evidence {
  approved: Approved[]
  /** The scopes of whatever a person denied, or approved only after an edit. */
  refused: string[]
  level: Level
  ownerAuthority: readonly string[]
  /** The scopes of its standing grants. */
  granted: string[]
  twoPersonScopes: readonly string[]
  viewerAuthority: readonly string[]
}

export type Proposal = Pick<Suggestion, 'scopes' | 'remotes' | 'risk_level' | 'approvals' | 'would_have_saved'>

/** Only the most frequent are considered, since each is compared with the whole history. */
const MAX_CANDIDATES = 50

const scopesOf = (needs: readonly Need[]): string[] => needs.map(({ scope }) => scope)

/** What neither the level at the time nor today's standing grants would have covered. */
function missingOf(
  { scopes, risk, root, level, recommended }: Approved,
  { ownerAuthority, granted }: Evidence,
): Need[] {
  const usual = scopes.map((scope) => needOf(scope, root))
  // A declared risk above that of every scope is the risk of each.
  const raised = usual.every((need) => riskRank(need.risk) < riskRank(risk))
  return (raised ? usual.map((need) => ({ ...need, risk })) : usual).filter(
    (need) =>
      (!recommended || grantCovers(recommended, need.scope, need.risk)) &&
      !levelAllows({ level, ownerAuthority, twoPerson: false }, need) &&
      !grantCovers(granted, need.scope, need.risk),
  )
}

function canStand(scopes: string[]): boolean {
  try {
    resolveTerms(
      { lasts: 'standing', scopes },
      { scopes, hasAction: false, hasSession: false, onceOnly: null, cwd: null },
    )
    return true
  } catch (error) {
    if (error instanceof BeckonError) return false
    throw error
  }
}

function mayOffer(scope: string, { viewerAuthority, twoPersonScopes, refused }: Evidence): boolean {
  return (
    authorityCovers(viewerAuthority, scope) &&
    !needsTwoPeople([scope], twoPersonScopes) &&
    !refused.some((other) => scopesOverlap(scope, other))
  )
}

type Terms = Pick<Proposal, 'scopes' | 'remotes'>

/** The terms that its card recommended. A scope that a team invented stays as it was approved. */
function termsFor({ root, home, pushes = [] }: Approved, missing: Need[], evidence: Evidence): Terms | null {
  const known = missing.filter(({ scope }) => KNOWN_SCOPES.includes(parseScope(scope).name))
  const mayAdd = (scope: string): boolean => mayOffer(scope, evidence)
  const narrow = known.length > 0 ? narrowScopes(known, { root, home: home ?? undefined, pushes, mayAdd }) : []
  if (!narrow) return null
  const scopes = [...narrow, ...scopesOf(missing.filter((need) => !known.includes(need)))].sort()
  return { scopes, remotes: remotesOf(scopes, pushes) }
}

/** The standing grants that this history suggests: the narrow terms of each kind of step that was approved again and again. */
export function proposeGrants(evidence: Evidence): Proposal[] {
  const { level, ownerAuthority } = evidence
  // On manual, standing grants are suspended.
  if (level === 'manual') return []
  const history = evidence.approved
    .map((approved) => ({ ...approved, missing: missingOf(approved, evidence) }))
    .filter(({ missing }) => missing.length > 0)
  const candidates = new Map<string, { terms: Terms; needs: Need[]; count: number }>()
  for (const each of history) {
    const terms = termsFor(each, each.missing, evidence)
    const key = JSON.stringify(terms)
    if (terms)
      candidates.set(key, { terms, needs: each.missing, count: each.count + (candidates.get(key)?.count ?? 0) })
  }
  return [...candidates.values()]
    .filter(({ count }) => count >= SUGGESTIONS.minApprovals)
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_CANDIDATES)
    .filter(({ needs }) => needs.some((need) => !levelAllows({ level, ownerAuthority, twoPerson: false }, need)))
    .filter(({ terms: { scopes } }) => scopes.every((scope) => mayOffer(scope, evidence)) && canStand(scopes))
    .map(({ terms, needs, count }) => {
      const spared = history.filter(({ missing, pushes }) => {
        const holding = pushes ? scopesHolding(terms, pushes) : terms.scopes
        return missing.every(({ scope, risk }) => grantCovers(holding, scope, risk))
      })
      return {
        ...terms,
        risk_level: maxRisk(...needs.map(({ risk }) => risk)),
        approvals: count,
        would_have_saved: spared.reduce((sum, { recent }) => sum + recent, 0),
      }
    })
    .filter(({ would_have_saved }) => would_have_saved > 0)
}
