import { expect, test } from 'vitest'
import { readDuration } from './duration.ts'

test.each([
  ['90', 90],
  ['30s', 30],
  ['15m', 900],
  [' 2 Hours ', 7200],
  ['7d', 604_800],
])('%j is %i seconds', (text, seconds) => {
  expect(readDuration(text)).toBe(seconds)
})

test.each(['', '0', '-5m', '1.5h', '500ms', '2 months', 'h'])('%j is no duration', (text) => {
  expect(readDuration(text)).toBeUndefined()
})
