import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringifyJson } from '../../contract/json.ts'
import { readNumber } from './numbers.ts'

test.each([
  ['1,5', 1.5],
  ['0,500', 0.5],
  ['1234,567', 1234.567],
  [' 1 000\n', 1000],
  ['1\u202f234\u00a0567,5', 1234567.5],
  ['1,234,567', 1234567],
  ['1,234.5', 1234.5],
  ['1.234,5', 1234.5],
  ["1'000", 1000],
  ['1.000', 1],
  ['−3', -3],
  ['１２', 12],
  ['-0', 0],
  ['1e3', 1000],
  ['  ', undefined],
])('%j is read as %d', (text, value) => expect(readNumber(text)).toEqual({ value }))

test.each([
  ['1,000', /comma in 1,000 .* 1000 or 1\.$/],
  ['1 2', /"1 2" is not a number/],
  ['1,2,3', /not a number/],
  ['12 kg', /not a number/],
  ['0x10', /not a number/],
  ['2²', /not a number/],
  ['Infinity', /not a number/],
  ['1e99999', /too many digits/],
])('%j is refused by name', (text, problem) =>
  expect(readNumber(text)).toEqual({ problem: expect.stringMatching(problem) }),
)

test.each([
  ['9007199254740993', '9007199254740993'],
  ['+9 007 199 254 740 993', '9007199254740993'],
  ['-.12345678901234567890123', '-0.12345678901234567890123'],
  ['001.e999', '1e999'],
])('%j keeps all its digits', (text, digits) => expect(stringifyJson(readNumber(text))).toBe(`{"value":${digits}}`))

test('any number reads back from its own text', () => {
  const numbers = fc.double({ noNaN: true, noDefaultInfinity: true })
  fc.assert(
    fc.property(numbers, (value) => readNumber(String(value)).value === value),
    { seed: 1, numRuns: 1000 },
  )
})
