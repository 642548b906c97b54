import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TomlText } from './toml-text.ts'

const SAVED = [
  '',
  '\uFEFF# Mine\r\nmodel = "o" # why\r\n\r\n[a.mine]\r\nlist = [\r\n  [1],\r\n]\r\n',
  'a.mine = 1\ntext = """\n[a]\nb = 1\n"""\n\n[[many]]\nx = 1\n',
  'a = { mine = 1 }\n',
  '[a]\nmine = 1\n\n["b.c"]\nmine = 2\n# The end\n',
]
const key = fc.constantFrom('a', 'b.c', 'd', "/a project's")
const value = fc.oneof(fc.string(), fc.boolean(), fc.array(fc.string()), fc.record({ x: fc.nat(), y: fc.string() }))

test('a setting reads back, and removing it gives back the bytes', () => {
  const property = fc.property(
    fc.constantFrom(...SAVED),
    fc.array(key, { maxLength: 3 }),
    value,
    (text, tables, set) => {
      const [toml, path] = [new TomlText(text), [...tables, 'ours']]
      toml.set(path, set)
      const again = new TomlText(toml.text)
      expect(again.get(path)).toEqual(set)
      again.remove(path)
      expect(again.text).toBe(text)
    },
  )
  fc.assert(property, { seed: 16, numRuns: 300 })
})

test('a table that the runner adds later stays', () => {
  const toml = new TomlText('model = "o"\n')
  toml.set(['mcp_servers', 'beckon'], { command: 'sh', args: ['a'] })
  const later = new TomlText(`${toml.text}\n[projects."/a"]\ntrust_level = "trusted"\n`)
  later.remove(['mcp_servers', 'beckon'])
  expect(later.text).toBe('model = "o"\n\n[projects."/a"]\ntrust_level = "trusted"\n')
})
