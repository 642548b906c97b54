import { expect, test } from 'vitest'
import { snoozeChoices } from './snooze.ts'

const now = new Date(2030, 0, 31, 12)

test.each([
  [2, []],
  [10, [8]],
  [90, [15, 60, 88]],
  [3000, [15, 60, 240, 21 * 60]],
])('with %i minutes left, offers only times before the deadline', (left, minutes) => {
  const choices = snoozeChoices(now, new Date(now.getTime() + left * 60_000))
  expect(choices.map(({ until }) => (until.getTime() - now.getTime()) / 60_000)).toEqual(minutes)
})
