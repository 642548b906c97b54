import canonicalize from 'canonicalize'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { maskSecrets } from '../core/proof/mask.ts'
import { canonicalJson, compareNumbers, ExactNumber, parseJson, stringifyJson } from './json.ts'

const RUN = { seed: 1, numRuns: 500 }
const ID = '1234567890123456789'
const numberText = fc.stringMatching(/^-?(0|[1-9]\d{0,30})(\.\d{1,30})?([eE][+-]?\d{1,3})?$/, { size: 'max' })

test('any number is written back with its value, and has one canonical form that has it too', () => {
  fc.assert(
    fc.property(numberText, fc.constantFrom('#', ' [0, #]', '{"a" :\n#}'), (text, frame) => {
      const read = parseJson(frame.replace('#', text))
      const value = read.a ?? read[1] ?? read
      for (const written of [stringifyJson(value), canonicalJson(value)])
        expect(compareNumbers(new ExactNumber(written), new ExactNumber(text))).toBe(0)
      const longer = text.replace(/(\.\d+)?(?=[eE]|$)/, (fraction) => `${fraction || '.'}00`)
      expect(canonicalJson(parseJson(longer))).toBe(canonicalJson(value))
    }),
    RUN,
  )
})

test('what a double holds is read, written and signed as plain JSON is, even beside what it does not', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const text = JSON.stringify(value)
      const read = parseJson(`[${text},${ID}]`)
      expect(stringifyJson(read)).toBe(`[${text},${ID}]`)
      expect(canonicalJson(read)).toBe(`[${canonicalize(value)},${ID}]`)
    }),
    RUN,
  )
})

test.each([
  ['1000000000000000000000', '1e+21'],
  ['1.50', '1.5'],
  ['12345678901234567890123', '12345678901234567890123'],
  ['10E399', '1e+400'],
  ['-1e-400', '-1e-400'],
])('%s is signed as %s', (text, canonical) => expect(canonicalJson(parseJson(text))).toBe(canonical))

test('names and look-alikes stay data, and the last of a repeated name counts', () => {
  const kept = `"__proto__":{"n":${ID}},"a":{"text":"1"},"b":{"isLosslessNumber":true,"value":"1"},"c":{"toJSON":1},"d":":${ID}"`
  expect(stringifyJson(parseJson(`{"x":1,${kept},"x":null}`))).toBe(`{"x":null,${kept}}`)
})

test('a long number is masked like a short one', () =>
  expect(stringifyJson(maskSecrets(parseJson(`{"token":${ID},"id":${ID}}`)))).toBe(`{"token":"[masked]","id":${ID}}`))
