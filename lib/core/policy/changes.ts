import { DEFAULT_POLICY, type Policy } from '../../contract/agents.ts'
import { invalid } from '../../contract/errors.ts'
import { CAPPED_RISKS, type PolicyChange, type TeamPolicy } from '../../contract/policy.ts'
import type { NewToolRule } from '../../contract/team.ts'
import { ruleScopeProblem, toolProblem } from '../classify/tool-names.ts'
import { readScopes } from '../decisions/grant-terms.ts'
import { exactDuration } from '../decisions/offered-terms.ts'
import { LEVEL_LABELS } from '../wording/level-words.ts'

/** The same text for two rules that say the same. */
export const ruleKey = ({ tool, required_authority, risk_level, forbid, approvals }: NewToolRule): string =>
  JSON.stringify([tool, required_authority, risk_level, forbid, approvals])

/** Those of `rules` that `others` lack. */
export function rulesBeyond<Rule extends NewToolRule>(rules: readonly Rule[], others: readonly NewToolRule[]): Rule[] {
  const keys = new Set(others.map(ruleKey))
  return rules.filter((rule) => !keys.has(ruleKey(rule)))
}

/** A rule as it is stored, or a 422 under `field` that says why it would not hold. */
export function readRule(rule: NewToolRule, ...field: PropertyKey[]): NewToolRule {
  const tool = rule.tool.trim()
  const issues = [
    { path: ['tool'], message: toolProblem(tool) },
    ...rule.required_authority.map((scope, index) => ({
      path: ['required_authority', index],
      message: ruleScopeProblem(scope),
    })),
  ].flatMap(({ path, message }) => (message ? { path, message } : []))
  if (issues.length > 0) throw invalid(issues, ...field)
  return { ...rule, tool }
}

/** The policy after `change`. A stored rule passes unchecked, so that an export can always be applied again. */
export function changePolicy(current: TeamPolicy, change: PolicyChange): TeamPolicy {
  const stored = new Set(current.tool_rules.map(ruleKey))
  const { tool_rules, two_person_scopes, trusted_servers, new_agents, caps } = { ...current, ...change }
  return {
    tool_rules: tool_rules.map((rule, at) => (stored.has(ruleKey(rule)) ? rule : readRule(rule, 'tool_rules', at))),
    two_person_scopes:
      `${two_person_scopes}` === `${current.two_person_scopes}`
        ? current.two_person_scopes
        : readScopes(two_person_scopes, null, 'two_person_scopes'),
    trusted_servers,
    new_agents: { ...DEFAULT_POLICY, ...new_agents },
    caps,
  }
}

function describeToolRule({ tool, required_authority, risk_level, forbid, approvals }: NewToolRule): string {
  const parts = [
    forbid && 'forbidden',
    required_authority.length > 0 && `needs ${required_authority.join(', ')}`,
    risk_level && `risk ${risk_level}`,
    approvals === 2 && 'two people',
  ]
  return `${tool} (${parts.filter(Boolean).join('; ') || 'needs nothing'})`
}

function listChanges(what: string, before: readonly string[], after: readonly string[]): string[] {
  const [had, has] = [new Set(before), new Set(after)]
  return [
    ...before.filter((item) => !has.has(item)).map((item) => `${what} removed: ${item}`),
    ...after.filter((item) => !had.has(item)).map((item) => `${what} added: ${item}`),
  ]
}

const valueChange = (what: string, from: string, to: string): string[] =>
  from === to ? [] : [`${what}: ${from} → ${to}`]

export const describeCap = (seconds: number | null): string => (seconds ? exactDuration(seconds) : 'not set')

/** Each difference between two policies, in words. */
export function describeChanges(before: TeamPolicy, after: TeamPolicy): string[] {
  return [
    ...rulesBeyond(before.tool_rules, after.tool_rules).map((rule) => `Tool rule removed: ${describeToolRule(rule)}`),
    ...rulesBeyond(after.tool_rules, before.tool_rules).map((rule) => `Tool rule added: ${describeToolRule(rule)}`),
    ...listChanges('Two-person scope', before.two_person_scopes, after.two_person_scopes),
    ...listChanges('Trusted server', before.trusted_servers, after.trusted_servers),
    ...(Object.keys(DEFAULT_POLICY) as (keyof Policy)[]).flatMap((key) =>
      valueChange(`New agents’ ${key}`, JSON.stringify(before.new_agents[key]), JSON.stringify(after.new_agents[key])),
    ),
    ...valueChange('Highest level', LEVEL_LABELS[before.caps.max_level], LEVEL_LABELS[after.caps.max_level]),
    ...CAPPED_RISKS.flatMap((risk) =>
      valueChange(
        `Longest ${risk}-risk grant`,
        describeCap(before.caps.longest_grant[risk]),
        describeCap(after.caps.longest_grant[risk]),
      ),
    ),
  ]
}
