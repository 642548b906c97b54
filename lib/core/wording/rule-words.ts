import { capitalize } from './grammar.ts'

const RULES = new Map([
  ['paused', 'The pause'],
  ['tool_rule', 'A tool rule'],
  ['summary', 'The review of earlier steps'],
  ['approval', 'A person’s approval'],
  ['once_only', 'It can only be approved once'],
  ['sensitive_path', 'A sensitive path'],
  ['declared_risk', 'Its declared risk'],
  ['read', 'It only reads'],
  ['level', 'The agent’s level'],
  ['manual', 'The level Manual'],
  ['grant', 'A grant'],
  ['no_grant', 'The lack of a grant'],
  ['timeout', 'Approval by silence'],
  ['two_person', 'The two-person rule'],
])

/** What decided a call, for a person: "The two-person rule", for `two_person`. */
export function describeRule(rule: string): string {
  const name = rule.replace(/:.*/, '')
  return RULES.get(name) ?? capitalize(name.replaceAll('_', ' '))
}
