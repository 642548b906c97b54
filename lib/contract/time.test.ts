import { expect, test } from 'vitest'
import { timeFilterSchema } from './time.ts'

test.each([
  '2026-01-31T00:00Z',
  '2026-01-31t00z',
  '2026-01-31T09:00:00+0900',
  '2026-01-31T09:00:00 09:00',
  '2026-01-31 09:00:00 +0900',
  '2026-01-31T09+09',
  '2026-01-30 18:30:00.000999-05:30',
  '2026-01-31T00:00:00,0',
  '2026-01-31 00:00 UTC',
  '20260131T000000Z',
  '2026-01-30T24:00Z',
])('%s is the start of 31 January in UTC', (text) => {
  expect(timeFilterSchema(5).parse(text).toISOString()).toBe('2026-01-31T00:00:00.000Z')
})

test('a day stands for the given moment in it', () => {
  expect(timeFilterSchema(5).parse('2026-01-31').toISOString()).toBe('2026-01-31T00:00:00.005Z')
})

test.each(['2026-02-30', '2026-01-31T25:00Z', '2026-01-31T00:00+99', '31/01/2026', '1769817600', '0001-01-01'])(
  '%s is refused',
  (text) => expect(timeFilterSchema(0).safeParse(text).success).toBe(false),
)
