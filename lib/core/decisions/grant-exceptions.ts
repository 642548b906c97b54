import type { NewToolRule } from '../../contract/team.ts'
import { builtInFor } from '../classify/tool-names.ts'
import { matchWildcard } from '../scopes/glob.ts'
import { authorityCovers, grantCovers, KNOWN_SCOPES, parseScope, scopeRisk, scopesOverlap } from '../scopes/scopes.ts'
import { either } from '../wording/grammar.ts'

export interface TeamRules {
  twoPersonScopes: readonly string[]
  toolRules: readonly NewToolRule[]
}

const HIGH_RISK = KNOWN_SCOPES.filter((scope) => scopeRisk(scope) === 'high')
const BUILT_IN_SCOPES = new Map([
  ['shell', '*'],
  ['write_file', 'filesystem.write'],
  ['edit_files', 'filesystem.write'],
  ['delete_file', 'filesystem.delete'],
  ['fetch', 'network.external'],
])

/** The scopes that calls under a rule can need. */
export function scopesUnder({ tool, required_authority }: NewToolRule): string[] {
  const stated = required_authority.map((scope) => scope.replace(/:.*\{.*/, ''))
  const own =
    BUILT_IN_SCOPES.get(builtInFor(tool) ?? tool) ?? (stated.length > 0 ? [] : `tool.call:${tool.replace(/\*.*/, '*')}`)
  return stated.concat(own)
}

/** What one person's grant of `scopes` seems to cover and does not, and whether that is all of it. */
export function grantExceptions(
  scopes: readonly string[],
  { twoPersonScopes, toolRules }: TeamRules,
): { exceptions: string[]; suspended: boolean } {
  const touches = (other: string): boolean => scopes.some((scope) => scopesOverlap(scope, other))
  const pairRules = toolRules.filter((rule) => rule.approvals === 2 && scopesUnder(rule).some(touches))
  const isPaired = (scope: string): boolean => {
    const { name, resource } = parseScope(scope)
    const ruled =
      name === 'tool.call' && resource !== null && pairRules.some(({ tool }) => matchWildcard(tool, resource))
    return ruled || authorityCovers(twoPersonScopes, scope)
  }
  if (scopes.length > 0 && scopes.every(isPaired))
    return { exceptions: ['Two people must approve each use, so the agent asks all the same.'], suspended: true }

  const patterns = scopes.filter((scope) => parseScope(scope).name.endsWith('*'))
  const unnamed = [...HIGH_RISK, ...toolRules.filter((rule) => rule.risk_level === 'high').flatMap(scopesUnder)].filter(
    (high) => high !== '*' && !grantCovers(scopes, high, 'high') && patterns.some((each) => scopesOverlap(each, high)),
  )
  const paired = [...twoPersonScopes.filter(touches), ...pairRules.map(({ tool }) => `the tool ${tool}`)]
  const exceptions = [
    unnamed.length > 0 && `Does not cover ${either(new Set(unnamed))}: a pattern never covers what is of high risk.`,
    paired.length > 0 && `Does not cover ${either(new Set(paired))}: two people must approve each use.`,
  ].filter((sentence) => sentence !== false)
  return { exceptions, suspended: false }
}

/** The scopes that a grant names and that are of high risk whatever the call. */
export const highRiskScopes = (scopes: readonly string[]): string[] =>
  scopes.filter((scope) => HIGH_RISK.includes(parseScope(scope).name))

/** Whether a grant of `scopes` would let through calls of high risk, as far as the scopes and the tool rules tell. */
export function grantsHighRisk(scopes: readonly string[], toolRules: readonly NewToolRule[]): boolean {
  const raised = toolRules.filter((rule) => rule.risk_level === 'high').flatMap(scopesUnder)
  const isRaised = (scope: string): boolean => raised.some((high) => high !== '*' && scopesOverlap(high, scope))
  return scopes.some((scope) => scopeRisk(scope) === 'high' || isRaised(scope))
}
