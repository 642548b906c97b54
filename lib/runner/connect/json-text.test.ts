import fc from 'fast-check'
import { expect, test } from 'vitest'
import { JsonText } from './json-text.ts'

const open = (text: string) => new JsonText(text, { comments: true })

test('an entry that is added can be read, and removing it gives back the same bytes', () => {
  const settings = fc.dictionary(fc.constantFrom('a', 'b', '//', '한'), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 })
  const setup = [fc.constantFrom('', '  ', '\t'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\uFEFF')] as const
  const comment = fc.constantFrom('', ' /* a, } */', ' // b, "c"\n')
  fc.assert(
    fc.property(settings, ...setup, comment, (value, indent, eol, bom, note) => {
      const text =
        bom +
        JSON.stringify(value, null, indent)
          .replace(/\n?\}$/, `${note}$&`)
          .replaceAll('\n', eol)
      const json = open(text)
      json.add(['hooks', 'Stop', -1], { command: 'a "b"\n$&' })
      expect(json.get([])).toEqual({
        ...JSON.parse(JSON.stringify(value)),
        hooks: { Stop: [{ command: 'a "b"\n$&' }] },
      })
      json.remove(['hooks', 'Stop', 0])
      expect(json.text).toBe(text)
    }),
    { seed: 1 },
  )
})

test.each([
  ['{"a": [1, 2, 3]}', 0, [2, 3]],
  ['{"a": [1 /* , */, 2, 3]}', 1, [1, 3]],
  ['{"a": [1, // "one"\n 2]}', 1, [1]],
  ['{"a": [], "a": [1, 2]}', 1, [1]],
])('removes from %j the item %i', (text, at, left) => {
  const json = open(text)
  json.remove(['a', at])
  expect(json.get(['a'])).toEqual(left)
})

test('refuses what the runner would not read', () => {
  expect(() => new JsonText('{\n// mine\n}', { comments: false })).toThrow('line 2')
  expect(() => open('[]')).toThrow('JSON object')
})
