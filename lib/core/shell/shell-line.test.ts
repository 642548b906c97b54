import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { shellLine } from './shell-line.ts'

test('a shell reads back exactly the words', () => {
  const unit = fc.constantFrom(...'a1 \'"\\$`*?~#=;&|<>(){}[],!\n\t-한')
  const words = fc.sample(fc.string({ unit, maxLength: 8 }), { seed: 1, numRuns: 1000 })
  const printed = execFileSync('sh', ['-c', shellLine(['printf', '%s\\0', ...words])], { encoding: 'utf8' })
  expect(printed.split('\0').slice(0, -1)).toEqual(words)
})

test.each([
  [['git', 'push', '--repo=origin'], 'git push --repo=origin'],
  [['A=b', 'ls'], "'A=b' ls"],
  [['if', 'then'], "'if' then"],
])('%j is %s', (words, line) => {
  expect(shellLine(words)).toBe(line)
})
