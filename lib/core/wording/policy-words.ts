import { type CallOutcome, type Difference, DRY_RUN, type Replay } from '../../contract/policy.ts'
import { plural } from './grammar.ts'

export const OUTCOME_LABELS: Record<CallOutcome, string> = {
  allow: 'Allowed',
  ask: 'Asked',
  ask_two: 'Asked of two',
  deny: 'Denied',
}

const STRICTNESS = Object.keys(OUTCOME_LABELS)
export const isLoosened = ({ from, to }: Difference): boolean => STRICTNESS.indexOf(to) < STRICTNESS.indexOf(from)

export function describeReplay({ calls, different, differences }: Replay): string {
  const span = `the last ${DRY_RUN.days} days`
  if (calls === 0) return `There were no calls in ${span} to replay.`
  const unlisted = different - differences.reduce((sum, { count }) => sum + count, 0)
  const rest = unlisted > 0 ? ` The list leaves out ${unlisted} of them.` : ''
  return `Of ${plural(calls, 'call')} in ${span}, ${different || 'none'} would have been decided differently.${rest}`
}
