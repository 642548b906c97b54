import { expect, test } from 'vitest'
import { lastDays } from './days.ts'

test.each([
  ['Europe/Berlin', '2026-10-25T12:00Z', '2026-10-24T22:00Z', '2026-10-25T23:00Z'],
  ['America/Santiago', '2026-09-06T12:00Z', '2026-09-06T04:00Z', '2026-09-07T03:00Z'],
  ['Asia/Kathmandu', '2026-01-01T20:00Z', '2026-01-01T18:15Z', '2026-01-02T18:15Z'],
  ['Pacific/Kiritimati', '2026-01-01T10:00Z', '2026-01-01T10:00Z', '2026-01-02T10:00Z'],
  [-7, '2026-01-01T00:00Z', '2025-12-31T00:07Z', '2026-01-01T00:07Z'],
])('in %s, the day of %s runs from %s to %s', (zone, now, ...bounds) => {
  expect(lastDays(1, zone, new Date(now)).map(({ start }) => start)).toEqual(bounds.map((time) => new Date(time)))
})
