import { InvalidArgumentError } from 'commander'
import { UNIT_SECONDS } from '../core/decisions/offered-terms.ts'

export const DURATION_HELP = 'Give a whole number and a unit, such as 30s, 15m, 2h or 7d.'

/** "15m" or "2 hours" in seconds; a bare number is seconds. Undefined for anything else, and for zero. */
export function readDuration(text: string): number | undefined {
  const [, amount, typed] = /^(\d{1,9}) ?([a-z]*)$/.exec(text.trim().toLowerCase()) ?? []
  const unit = Object.entries(UNIT_SECONDS).find(([name]) => `${name}s`.startsWith(typed || 's'))
  return (unit && Number(amount) * unit[1]) || undefined
}

export function toSeconds(text: string): number {
  const seconds = readDuration(text)
  if (!seconds) throw new InvalidArgumentError(DURATION_HELP)
  return seconds
}
