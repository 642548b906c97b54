import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { BeckonRequest } from '@/lib/contract/requests'
import { arrange, groupBySession, neighbour, type Row, withTop } from './arrange.ts'

const requests = (ids: string) => [...ids].map((id) => ({ id }) as BeckonRequest)
const rows = (ids: string) => requests(ids).map((request) => ({ request, gone: false }))
const drawn = (list: Row[]) => list.map(({ request, gone }) => (gone ? `(${request.id})` : request.id)).join('')

test.each([
  ['follows the server when nothing is held', 'xabc', 0, undefined, 'xabc'],
  ['puts an urgent arrival just below the pointer', 'xabc', 2, undefined, 'abxc'],
  ['keeps the place of a row settled above the pointer', 'bc', 2, undefined, '(a)bc'],
  ['drops a row settled below the pointer', 'ab', 2, undefined, 'ab'],
  ['keeps the open row when it is settled elsewhere', 'ac', 0, 'b', 'a(b)c'],
])('%s', (_name, now, frozen, openId, expected) => {
  expect(drawn(arrange(rows('abc'), requests(now), { frozen, openId }))).toBe(expected)
})

test.each([
  ['keeps the row that an arrival pushes off it', 'xab', 'xabcde'],
  ['drops a row that was settled', 'acd', 'acde'],
  ['shows a row that moved up once', 'eab', 'eabcd'],
  ['loses nothing when all its rows are new', 'xyz', 'xyzabcde'],
])('a fresh first page %s', (_name, top, expected) => {
  expect(withTop(requests(top), requests('abcde'))).toEqual(requests(expected))
})

test('frozen rows never move, and every request is drawn once', () => {
  const ids = fc.shuffledSubarray([...'abcdefgh']).map((list) => list.join(''))
  fc.assert(
    fc.property(ids, ids, fc.nat(8), fc.constantFrom(...'abcz'), (before, now, frozen, openId) => {
      const after = arrange(rows(before), requests(now), { frozen, openId })
      const live = after.filter((row) => !row.gone).map((row) => row.request.id)
      expect(
        after
          .map((row) => row.request.id)
          .join('')
          .startsWith(before.slice(0, frozen)),
      ).toBe(true)
      expect(live.sort()).toEqual([...now].sort())
    }),
    { seed: 1 },
  )
})

test('moving skips rows that are gone and stops at the ends', () => {
  const list = arrange(rows('abc'), requests('ac'), { frozen: 3, openId: undefined })
  expect(neighbour(list, 'a', 1)?.id).toBe('c')
  expect(neighbour(list, 'c', -1)?.id).toBe('a')
  expect(neighbour(list, 'c', 1)).toBeUndefined()
  expect(neighbour(list, 'elsewhere', -1)?.id).toBe('a')
})

test('two agents that name their sessions alike are grouped apart', () => {
  const list = ['one', 'two', 'one'].map((agent_id, id) => ({ id: `${id}`, agent_id, session: 'run' }) as BeckonRequest)
  expect(groupBySession(list).map(({ id }) => id)).toEqual(['0', '2', '1'])
})
