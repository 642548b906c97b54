import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { analyzeCommand } from './analyze.ts'
import samples from './fixtures/commands.json'

// The commands in these tests are model-labelled data. Nothing runs them.

const everyday = readFileSync(new URL('fixtures/everyday.txt', import.meta.url), 'utf8')
  .split(/^=/m)
  .slice(1)
  .flatMap((group) => {
    const [scopes, ...commands] = group.trimEnd().split(/\r?\n/)
    return commands.map((line) => ({ command: line.replaceAll('⏎', '\n'), effects: scopes.split(' ').filter(Boolean) }))
  })
const cases = [...samples, ...everyday]
const scopesOf = (command) => analyzeCommand(command, '/repo').scopes
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`

describe('exact scopes', () => {
  it.each(cases)('$command', ({ command, effects }) => {
    expect(scopesOf(command)).toEqual(effects)
  })

  it('keeps the paths that are read, and not patterns or branch names', () => {
    const { reads } = analyzeCommand('grep prod a; cd /etc; cat b < c; git log prod', '/repo')
    expect(reads.sort()).toEqual(['/etc', '/etc/b', '/etc/c', '/repo/a'])
  })

  it('leaves paths relative without a working directory', () => {
    expect(analyzeCommand('cd a && touch ../../b').scopes).toEqual(['filesystem.write:../b'])
  })

  it('does not trust a path through a link made in the same command', () => {
    expect(scopesOf('ln -s /etc a && touch a/b')).toContain('shell.opaque')
  })
})

describe('bounded work', () => {
  it.each([
    ['nested substitutions', `${'$('.repeat(5000)}ls${')'.repeat(5000)}`],
    ['unclosed arithmetic', `echo ${'$(('.repeat(60_000)}`],
    ['nested wrappers', `${'sudo '.repeat(20_000)}ls`],
    ['a brace explosion', `touch ${'{a,b}'.repeat(40)}`],
    ['a huge range', 'touch {1..999999999}'],
    ['a doubling variable', `a=x; ${'a=$a$a; '.repeat(60)}touch $a`],
    ['nested loops', `${'for a in 1 2 3 4 5 6; do '.repeat(20)}ls${'; done'.repeat(20)}`],
    ['very many commands', 'ls;'.repeat(100_000)],
    ['ever deeper folders', 'cd a && '.repeat(5000).concat('ls')],
    ['very many links', Array.from({ length: 200 }, (_, at) => `ln -s a link${at}`).join(';')],
  ])('gives up on %s', (_, command) => {
    expect(scopesOf(command)).toContain('shell.opaque')
  })

  it('still reads a command that names hundreds of paths', () => {
    const paths = Array.from({ length: 900 }, (_, at) => `/data/projects/shop/packages/part${at}/src/a.ts`)
    expect(scopesOf(`touch ${paths.join(' ')}`)).toEqual(paths.map((path) => `filesystem.write:${path}`).sort())
  })

  it('still reads a large here-document', () => {
    expect(scopesOf(`cat > a <<'E'\n${'some text\n'.repeat(90_000)}E`)).toEqual(['filesystem.write:/repo/a'])
  })
})

describe('properties', () => {
  const settings = { seed: 1, numRuns: 1500 }
  const parsable = fc.constantFrom(...cases.filter(({ effects }) => !effects.includes('shell.opaque')))

  it('answers for any text, with sorted and unique scopes', () => {
    const words = cases.flatMap(({ command }) => command.split(' '))
    const text = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'binary', maxLength: 3 })))
    fc.assert(
      fc.property(text, (parts) => {
        const scopes = scopesOf(parts.join(' '))
        expect(scopes).toEqual([...new Set(scopes)].sort())
      }),
      settings,
    )
  })

  it('loses no effect to wrapping', () => {
    const wrap = fc.constantFrom(
      (inner) => `(\n${inner}\n)`,
      (inner) => `true && {\n${inner}\n} | cat`,
      (inner) => `echo "$(\n${inner}\n)"`,
      (inner) => `if false; then :; else\n${inner}\nfi`,
      (inner) => `while true; do\n${inner}\ndone`,
      (inner) => `sudo env A=1 timeout 5 bash -c ${quote(inner)}`,
      (inner) => `ls | xargs sh -c ${quote(inner)}`,
      (inner) => `eval ${quote(inner)}`,
    )
    fc.assert(
      fc.property(parsable, fc.array(wrap, { minLength: 1, maxLength: 3 }), ({ command, effects }, wraps) => {
        const wrapped = wraps.reduce((inner, each) => each(inner), command)
        expect(scopesOf(wrapped)).toEqual(expect.arrayContaining(effects))
      }),
      settings,
    )
  })

  it('gives a chain the effects of its parts', () => {
    // A link rightly casts doubt on later writes, and a secret, a written script or a pipe may reach the other part.
    const apart = parsable.filter(({ command }) => !/^ln |\bssh |\.env|a\.sh/.test(command))
    const first = apart.filter(({ effects }) => !effects.some((scope) => scope.startsWith('secret.')))
    fc.assert(
      fc.property(first, first, fc.constantFrom(';', '&&', '||', '|', '&'), (a, b, operator) => {
        const both = [...new Set([...a.effects, ...b.effects])].sort()
        expect(scopesOf(`(\n${a.command}\n) ${operator} (\n${b.command}\n)`)).toEqual(both)
      }),
      settings,
    )
  })
})
