import { type Level, LIMITS, levelRank, maxRisk, type Risk, riskRank } from '../../contract/common.ts'
import { invalid, invalidField } from '../../contract/errors.ts'
import { CAPPED_RISKS, type Caps, MEMBER_HIGH_RISK_SECONDS } from '../../contract/policy.ts'
import type { NewToolRule } from '../../contract/team.ts'
import { grantCovers, parseScope, scopeRisk, scopesOverlap } from '../scopes/scopes.ts'
import { LEVEL_LABELS } from '../wording/level-words.ts'
import { scopesUnder } from './grant-exceptions.ts'
import type { Limits } from './grant-terms.ts'
import type { Need } from './needs.ts'
import { exactDuration } from './offered-terms.ts'

export interface CapRules {
  caps: Caps
  tool_rules: readonly NewToolRule[]
}

interface Granting {
  scopes: readonly string[]
  /** The root of the session that the grant ends with. In any other, a write there is outside the project. */
  root?: string | null
  /** Of the call that the grant is given for, which may be riskier than its scopes show. */
  needs?: readonly Need[] | undefined
}

/** The highest risk that a grant can let through. A pattern never covers what is of high risk. */
export function grantRisk({ scopes, root, needs = [] }: Granting, rules: readonly NewToolRule[]): Risk {
  const raised = rules.filter((rule) => rule.risk_level === 'high').flatMap(scopesUnder)
  const risks = scopes.map((scope): Risk => {
    if (parseScope(scope).name.endsWith('*')) return 'medium'
    return raised.some((high) => scopesOverlap(high, scope)) ? 'high' : scopeRisk(scope, root)
  })
  const covered = needs.filter(({ scope, risk }) => grantCovers(scopes, scope, risk))
  return maxRisk('low', ...risks, ...covered.map(({ risk }) => risk))
}

/** In seconds. The team's own caps hold for everybody; the one that holds without them spares admins. */
export function longestAtRisk({ longest_grant }: Caps, risk: Risk, byAdmin: boolean): number {
  const usual = risk === 'high' && !byAdmin && !longest_grant.high ? MEMBER_HIGH_RISK_SECONDS : LIMITS.grantSeconds
  const holding = CAPPED_RISKS.filter((each) => riskRank(each) <= riskRank(risk))
  return Math.min(usual, ...holding.flatMap((each) => longest_grant[each] ?? []))
}

export function longestGrant({ caps, tool_rules }: CapRules, granting: Granting, byAdmin: boolean): number {
  return longestAtRisk(caps, grantRisk(granting, tool_rules), byAdmin)
}

/** `limits` within `longest`. A longer time that the person `named` is refused, since they would get less than they signed. */
export function withinCap(limits: Limits, named: number | undefined, longest: number, ...field: string[]): Limits {
  if (named === undefined || named <= longest) return { ...limits, ttlSeconds: Math.min(limits.ttlSeconds, longest) }
  const message = `The team’s caps let you grant this for at most ${exactDuration(longest)}. Give a shorter time, or ask an admin to raise the cap.`
  throw invalid([{ path: ['ttl_seconds'], message }], ...field)
}

export function requireLevelWithinCap({ max_level }: Caps, field: string, level: Level | undefined): void {
  if (level && levelRank(level) > levelRank(max_level))
    throw invalidField(
      field,
      `The team caps every agent at ${LEVEL_LABELS[max_level]}. Pick a lower level, or ask an admin to raise the cap.`,
    )
}
