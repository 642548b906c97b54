import { expect, test } from 'vitest'
import { snoozeChoices } from './snooze.ts'

const now = new Date(2030, 0, 31, 12)

test.each([
  [10, [10]],
  [90, [15, 60, 90]],
  [3000, [15, 60, 240, 21 * 60]],
])('with %i minutes left, offers no time past the deadline', (left, minutes) => {
  const choices = snoozeChoices(now, new Date(now.getTime() + left * 60_000))
  expect(choices.map(({ until }) => (until.getTime() - now.getTime()) / 60_000)).toEqual(minutes)
})
