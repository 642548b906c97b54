import type { z } from 'zod'

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
}
const UNITS: Record<string, string> = { string: 'character', array: 'item' }

function bound(issue: z.core.$ZodRawIssue, origin: string, side: string, limit: number | bigint): string {
  const amount = limit.toLocaleString('en')
  const unit = UNITS[origin]
  if (unit) return `Must have ${side} ${amount} ${unit}${limit === 1 ? '' : 's'}.`
  const name = String(issue.path?.at(-1))
  const days = Number(limit) / (24 * 60 * 60) / (name.endsWith('_ms') ? 1000 : 1)
  const inDays = /_(seconds|ms)$/.test(name) && days >= 1 && Number.isInteger(days)
  return `Must be ${side} ${inDays ? `${days} ${days === 1 ? 'day' : 'days'}` : amount}.`
}

/** A sentence for a person, in place of zod's own. A message that the schema gives comes first. */
export function issueWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'Required.'
  switch (issue.code) {
    case 'invalid_type':
      return `Must be ${KINDS[issue.expected] ?? issue.expected}.`
    case 'too_big':
      return bound(issue, issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum)
    case 'too_small':
      return bound(issue, issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum)
    case 'invalid_value':
      return `Must be ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(issue.values.map(String))}.`
    case 'invalid_format':
      return issue.format === 'regex' ? `Must match ${issue.pattern}.` : `Must be a valid ${issue.format}.`
    case 'invalid_union':
      return 'Is not in a form that this field takes. The API reference shows them.'
    default:
      return undefined
  }
}
