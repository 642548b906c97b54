import fc from 'fast-check'
import { expect, test } from 'vitest'
import { revealHidden, splitHidden } from './reveal.ts'

test.each([
  ['rm \u202Etxt.exe', 'rm ⟨U+202E⟩txt.exe'],
  ['a\u200Bb\u200Dc', 'a⟨U+200B⟩b⟨U+200D⟩c'],
  ['\u001B[2Jls\rrm', '⟨U+001B⟩[2Jls⟨U+000D⟩rm'],
  ['rm\u00A0-rf', 'rm⟨U+00A0⟩-rf'],
  ['x\u3164\u{E0041}', 'x⟨U+3164⟩⟨U+E0041⟩'],
  ['😀\uFE0F\uFE0F', '😀\uFE0F⟨U+FE0F⟩'],
])('spells out what cannot be seen in %j', (text, shown) => {
  expect(revealHidden(text)).toBe(shown)
})

test.each(['git push\n\t--force', '배포할까요?', 'שלום', '👩🏽‍💻 ⚠️'])('leaves %j alone', (text) => {
  expect(revealHidden(text)).toBe(text)
})

test('the parts always join back to the text', () => {
  const joined = (text: string) =>
    splitHidden(text)
      .map((part) => part.text)
      .join('')
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => joined(text) === text),
    { seed: 1 },
  )
})
