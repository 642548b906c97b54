import { InvalidArgumentError } from 'commander'
import { readDuration } from '../core/duration.ts'

export const DURATION_HELP = 'Give a whole number and a unit, such as 30s, 15m, 2h or 7d.'

export function toSeconds(text: string): number {
  const seconds = readDuration(text)
  if (!seconds) throw new InvalidArgumentError(DURATION_HELP)
  return seconds
}
