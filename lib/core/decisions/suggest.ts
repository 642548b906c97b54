import { type Level, maxRisk, type Risk, riskRank } from '../../contract/common.ts'
import { BeckonError } from '../../contract/errors.ts'
import { SUGGESTIONS, type Suggestion } from '../../contract/insights.ts'
import { authorityCovers, grantCovers, scopesOverlap } from '../scopes/scopes.ts'
import { levelAllows } from './decide.ts'
import { needsTwoPeople, resolveTerms } from './grant-terms.ts'
import { type Need, needOf } from './needs.ts'

/** A group of similar calls that the gate asked about only because no grant covered them, and that a person approved unedited. */
export interface Approved {
  scopes: string[]
  risk: Risk
  root: string | null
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

export type Proposal = Pick<Suggestion, 'scopes' | 'risk_level' | 'approvals' | 'would_have_saved'>

/** Only the most frequent are considered, since each is compared with the whole history. */
const MAX_CANDIDATES = 50

const scopesOf = (needs: readonly Need[]): string[] => needs.map(({ scope }) => scope)

/** What neither the level at the time nor today's standing grants would have covered. */
function missingOf({ scopes, risk, root, level }: Approved, { ownerAuthority, granted }: Evidence): Need[] {
  const usual = scopes.map((scope) => needOf(scope, root))
  // A declared risk above that of every scope is the risk of each.
  const raised = usual.every((need) => riskRank(need.risk) < riskRank(risk))
  return (raised ? usual.map((need) => ({ ...need, risk })) : usual).filter(
    (need) =>
      !levelAllows({ level, ownerAuthority, twoPerson: false }, need) && !grantCovers(granted, need.scope, need.risk),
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

function isWorthOffering(needs: Need[], evidence: Evidence): boolean {
  const { level, ownerAuthority, viewerAuthority, twoPersonScopes, refused } = evidence
  const scopes = scopesOf(needs)
  return (
    needs.some((need) => !levelAllows({ level, ownerAuthority, twoPerson: false }, need)) &&
    scopes.every((scope) => authorityCovers(viewerAuthority, scope)) &&
    !needsTwoPeople(scopes, twoPersonScopes) &&
    !scopes.some((scope) => refused.some((other) => scopesOverlap(scope, other))) &&
    canStand(scopes)
  )
}

/** The standing grants that this history suggests. None is wider than a call that was approved. */
export function proposeGrants(evidence: Evidence): Proposal[] {
  // On manual, standing grants are suspended.
  if (evidence.level === 'manual') return []
  const history = evidence.approved
    .map((approved) => ({ ...approved, missing: missingOf(approved, evidence) }))
    .filter(({ missing }) => missing.length > 0)
  const candidates = new Map<string, { needs: Need[]; count: number }>()
  for (const { missing, count } of history) {
    const key = JSON.stringify(scopesOf(missing))
    candidates.set(key, { needs: missing, count: count + (candidates.get(key)?.count ?? 0) })
  }
  return [...candidates.values()]
    .filter(({ count }) => count >= SUGGESTIONS.minApprovals)
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_CANDIDATES)
    .filter(({ needs }) => isWorthOffering(needs, evidence))
    .map(({ needs, count }) => {
      const scopes = scopesOf(needs)
      const spared = history.filter(({ missing }) =>
        missing.every(({ scope, risk }) => grantCovers(scopes, scope, risk)),
      )
      return {
        scopes,
        risk_level: maxRisk(...needs.map(({ risk }) => risk)),
        approvals: count,
        would_have_saved: spared.reduce((sum, { recent }) => sum + recent, 0),
      }
    })
    .filter(({ would_have_saved }) => would_have_saved > 0)
}
