import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeEdits } from './merge.ts'

const list = fc.subarray(['a', 'b', 'c', 'd', 'e'])

test('a merged list has what either added, and nothing that either removed', () => {
  fc.assert(
    fc.property(list, list, list, (base, mine, theirs) => {
      const wanted = [...new Set([...mine, ...theirs])].filter(
        (item) => !base.includes(item) || (mine.includes(item) && theirs.includes(item)),
      )
      expect(mergeEdits(base, mine, theirs).merged.toSorted()).toEqual(wanted.sort())
    }),
    { seed: 1 },
  )
})

test('edits clash only where both changed one field to different values, and mine then stays', () => {
  const form = fc.record({ policy: fc.record({ a: fc.nat(2), b: fc.nat(2) }) })
  fc.assert(
    fc.property(form, form, form, (base, mine, theirs) => {
      const { merged, clash } = mergeEdits(base, mine, theirs)
      const valuesOf = (key: 'a' | 'b') => [base, mine, theirs].map(({ policy }) => policy[key])
      expect(clash).toBe((['a', 'b'] as const).some((key) => new Set(valuesOf(key)).size === 3))
      for (const key of ['a', 'b'] as const)
        expect(merged.policy[key]).toBe((mine.policy[key] === base.policy[key] ? theirs : mine).policy[key])
    }),
    { seed: 1 },
  )
})
