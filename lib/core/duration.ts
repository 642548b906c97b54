import { UNIT_SECONDS } from './decisions/offered-terms.ts'

/** "15m" or "2 hours" in seconds; a bare number is seconds. Undefined for anything else, and for zero. */
export function readDuration(text: string): number | undefined {
  const [, amount, typed] = /^(\d{1,9}) ?([a-z]*)$/.exec(text.trim().toLowerCase()) ?? []
  const unit = Object.entries(UNIT_SECONDS).find(([name]) => `${name}s`.startsWith(typed || 's'))
  return (unit && Number(amount) * unit[1]) || undefined
}
