import fc from 'fast-check'
import { expect, test } from 'vitest'
import { schemaProblems, valueProblems } from './check.ts'
import { toRegExp } from './patterns.ts'

const { raw } = String

test.each([
  [raw`^(?P<word>\w+)-(?P=word)$`, 'ab-ab', 'ab-ba'],
  [raw`\Aab\Z`, 'ab', 'AabZ'],
  [raw`(?m)\Aa$\n^b\z`, 'a\nb', 'a\nb\n'],
  ['(?i)^é[a-c]$', 'ÉB', 'ÉD'],
  ['^(?i)a$', 'A', 'B'],
  ['^a(?i:b[c-e])f$', 'aBDf', 'aBDF'],
  ['(?i)^a(?-i:b)$', 'Ab', 'AB'],
  ['(?s)^a.b$', 'a\nb', 'ab'],
  ['(?x) ^ a + # one ( or more\n [ #] \\  $', 'aa# ', 'a a# '],
  [raw`^\p{L}\-\_\#\ \'.$`, "한-_# '😀", "p{L}-_# 'x"],
  [raw`^\pL\p{Greek}$`, 'aβ', 'ab'],
  [raw`^[\w-.]+$`, 'a-.', 'a/'],
  ['^[]a]{,2}$', ']a', 'aaa'],
  ['^{a}(?#note)]$', '{a}]', 'a]'],
  [raw`^\a\101\U0001F600\x{e9}$`, '\x07A😀é', 'a'],
  [raw`^(?>a+)(b)\1c*+d$`, 'abbccd', 'abad'],
  ['^a++a|^b$', 'b', 'aa'],
  ['^[[:digit:]_]+$', '1_', 'd]'],
  [raw`^[^]\-$`, '\n-', '-'],
])('%s takes %j and refuses %j', (pattern, good, bad) => {
  expect(schemaProblems({ pattern, patternProperties: { [pattern]: true } })).toEqual([])
  expect(valueProblems({ pattern }, good)).toEqual([])
  expect(valueProblems({ pattern }, bad)).toMatchObject([{ message: expect.stringContaining('Must match') }])
})

test.each(['(', 'a)', '[a', 'a\\', '*a', '(?P=lost)', '(a)(?(1)b|c)', raw`\N{DASH}`, '[z-a]'])(
  '%s is refused',
  (pattern) => expect(schemaProblems({ pattern })).toMatchObject([{ path: ['pattern'] }]),
)

test('a JavaScript pattern means the same when something in it is Python’s', () => {
  const pieces = raw`a b - . ^ $ | * + ? +? {2} {1,} (a) (?:a|b) (?=a) (?<!b) (?<n>b)\k<n> \1 \b \B \d \W \. \x61 \u0062 [ab] [^a] [a-c] [\d.-] [\]] 😀`
  const pattern = fc.array(fc.constantFrom(...pieces.split(' ')), { maxLength: 6 }).map((parts) => parts.join(''))
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...'aab-.1]\n😀'), maxLength: 4 }), { minLength: 10 })
  fc.assert(
    fc.property(pattern, texts, (source, texts) => {
      let plain: RegExp
      try {
        plain = new RegExp(source, 'u')
      } catch {
        return fc.pre(false)
      }
      const translated = toRegExp(`(?#)${source}`)
      expect(texts.map((text) => translated.test(text))).toEqual(texts.map((text) => plain.test(text)))
    }),
    { seed: 1, numRuns: 500 },
  )
})
