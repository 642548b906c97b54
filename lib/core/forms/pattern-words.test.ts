import { expect, test } from 'vitest'
import { z } from 'zod'
import { valueProblems } from '../json-schema/check.ts'
import { fieldTree } from './field-tree.ts'
import { rewordPatternProblem } from './pattern-words.ts'

/** What a person reads once the server has refused the value. */
const told = (schema, value: unknown = '!') =>
  rewordPatternProblem(valueProblems(schema, value)[0].message, fieldTree(schema))

test.each([
  [String.raw`^[A-Z]{3}-\d+$`, 'be 3 of A–Z, then “-”, then 1 or more of 0–9'],
  ['^[a-z0-9_-]{3,16}$', 'be 3 to 16 of a–z, 0–9, “_” or “-”'],
  [String.raw`^v?\d{2,}\.x`, 'start with at most 1 of “v”, then 2 or more of 0–9, then “.x”'],
  [z.toJSONSchema(z.string().startsWith('feat/')).pattern, 'start with “feat/”, then anything'],
  [String.raw`\.pdf$`, 'end with “.pdf”'],
  [String.raw`\d\$`, 'contain 1 of 0–9, then “$”'],
])('%s is put in words, and still shown', (pattern, words) => {
  expect(told({ pattern })).toBe(`This is not in the expected form. It must ${words}.\nThe agent’s pattern: ${pattern}`)
})

test.each(['^(a|b)+$', '^a|b$', '^[^!]+$', '^[#-/]$', String.raw`^\p{L}+$`, '^a+?$', `^${'a'.repeat(90)}$`])(
  'no words are guessed for %s',
  (pattern) => expect(told({ pattern })).toContain('form. The agent gave no example.'),
)

test('the description and examples are used, also through a reference or beside null', () => {
  const ticket = { pattern: '^(OPS|WEB)-[0-9]+$', description: 'A ticket’s key', examples: ['OPS-12', null, 'WEB-7'] }
  const nullable = { anyOf: [{ type: 'string', ...ticket }, { type: 'null' }] }
  for (const schema of [ticket, nullable, { $ref: '#/$defs/ticket', $defs: { ticket } }])
    expect(told(schema)).toContain('form. A ticket’s key. For example: “OPS-12” or “WEB-7”.\n')
})

test('a name is not told by the notes on its value', () => {
  expect(told({ propertyNames: { pattern: '^[A-Z]+$' }, examples: ['x'] }, { a: 1 })).toBe(
    'This name is not allowed. It must be 1 or more of A–Z.\nThe agent’s pattern: ^[A-Z]+$',
  )
})

test('another problem keeps its words', () => expect(told({ minLength: 2 })).toBe('Must have at least 2 characters.'))
