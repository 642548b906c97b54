import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { toInstant, toUntil } from './until'

beforeAll(() => vi.stubEnv('TZ', 'America/New_York'))
afterAll(() => vi.unstubAllEnvs())

test.each([
  ['2030-01-31', '', '2030-02-01T04:59:59.000Z'],
  ['2030-03-10', '', '2030-03-11T03:59:59.000Z'],
  ['2030-01-31', '09:30', '2030-01-31T14:30:00.000Z'],
  ['2030-01-31', '00:00', '2030-01-31T05:00:00.000Z'],
])('%s at %j is %s, and is shown again as it was entered', (day, time, instant) => {
  expect(toInstant({ day, time })).toBe(instant)
  expect(toUntil(instant)).toEqual({ day, time })
})
