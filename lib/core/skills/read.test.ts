import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fieldTree } from '../forms/field-tree.ts'
import { readForm } from '../forms/read-form.ts'
import { schemaProblems, valueProblems } from '../json-schema/check.ts'
import { compileInteraction } from './compile.ts'
import { lintSkill } from './lint.ts'
import { readManifest } from './manifest.ts'
import { selectBlocks } from './select.ts'
import { parseSkill } from './skill.ts'

const EXAMPLE = readFileSync('examples/skills/ship-release/references/INTERACTIONS.md', 'utf8')
const lint = (text) => lintSkill(parseSkill({ id: 'skill' }, text))
const block = (field = 'type: text', keys = 'trigger: on-demand') =>
  `- id: b\n  title: Title\n  ${keys}\n  fields:\n    - id: f\n      label: Label\n      ${field.replaceAll('\n', '\n      ')}\n`
const schemaOf = (...parts) => lint(block(...parts)).interactions[0].schema
const CONFIRMATION = 'trigger: on-confirmation\n  confirmation_record: {proposed_action: a, target_resource: t}'

describe('INTERACTIONS.md', () => {
  test('the example is clean, and each of its forms is a valid schema', () => {
    const { interactions, problems, warnings } = lint(EXAMPLE)
    expect([...problems, ...warnings]).toEqual([])
    expect(interactions.map(({ id }) => id)).toEqual([
      'release-plan',
      'breaking-changes',
      'notes-review',
      'publish',
      'announce',
    ])
    expect(interactions.flatMap(({ schema }) => schemaProblems(schema))).toEqual([])
  })

  test.each([
    ['CRLF and a BOM', `\uFEFF${block().replaceAll('\n', '\r\n')}`],
    [
      'a fence among prose',
      `# Title\n\n- a: bullet\n\n\`\`\`sh\nls\n\`\`\`\n\`\`\`YML\n${block()}\`\`\`\nMore: prose: here`,
    ],
    ['a fence with no language, after frontmatter', `---\na: b\n---\n~~~\n${block()}~~~\n`],
    ['an indented fence', `  \`\`\`yaml\n${block().replace(/^/gm, '  ')}\`\`\`\n`],
    ['keywords in capitals', block('type: Text', 'trigger: On-Demand\n  on-skip: ABORT')],
    ['a document mark and empty keys', `---\n${block('type: text\nhint:\ndefault: ~')}`],
    [
      'a fence inside its own text',
      block(undefined, 'trigger: on-demand\n  description: |\n    ```yaml\n    a: b\n    ```'),
    ],
  ])('reads the same with %s', (_, text) => expect(lint(text)).toEqual(lint(block())))

  test('scalars stay as they were typed, and anchors work', () => {
    expect(schemaOf('type: single-select\noptions: [3.10, no, 007, null]').properties.f.enum).toEqual([
      '3.10',
      'no',
      '007',
      'null',
    ])
    const { interactions } = lint(
      `- &a {id: a, trigger: on-demand, title: T, fields: [{id: f, type: text, label: L}]}\n- {<<: *a, id: b}`,
    )
    expect(interactions.map(({ id }) => id)).toEqual(['a', 'b'])
  })

  test.each([
    [block('type: ranked'), 5, /needs options/],
    [block('type: ranked\noptions:\n  source: script'), 9, /source: script/],
    [block('type: ranked\noptions:\n  source: file'), 8, /needs the path/],
    [block('type: ranked\noptions: {source: file, path: a/../../b}'), 8, /inside the project/],
    [block('type: single-select\noptions: [a]\ndefault: b'), 9, /not among/],
    [block('type: text\nrequired: maybe'), 8, /true or false/],
    [block(undefined, 'trigger: on-phase'), 1, /names its phase/],
    [block(undefined, 'trigger: on-confirmation'), 1, /confirmation_record/],
    [block(undefined, 'trigger: on-demand\n  on-skip: retry'), 4, /abort or continue/],
    [block().replace('Title', 'x'.repeat(81)), 2, /at most 80/],
    [block().replace('      label: Label\n', ''), 5, /label: Required/],
    [block() + block(), 8, /earlier block/],
    [`${block()}    - {id: f, type: text, label: Again}`, 8, /earlier field/],
    [block('type: text\nhint: a: b'), 8, /not valid YAML/],
    ['- *nowhere', 1, /not valid YAML/],
    ['id: b', 1, /YAML list/],
  ])('names the line of problem %#, bare or in a fence', (text, line, message) => {
    const problem = (offset) => ({
      file: 'INTERACTIONS.md',
      line: line + offset,
      message: expect.stringMatching(message),
    })
    expect(lint(text).problems[0]).toEqual(problem(0))
    expect(lint(`# Title\r\n\r\n\`\`\`yaml\r\n${text}\n\`\`\``).problems[0]).toEqual(problem(3))
  })

  test('a malformed key hides no other problem of its block, and is not reported twice', () => {
    const places = (text) => lint(text).problems.map(({ line, message }) => `${line} ${message.split(':')[0]}`)
    expect(places(block('type: ranked', 'trigger: on-confirmation\n  on-skip: maybe'))).toEqual([
      '1 b.confirmation_record',
      '4 b.on-skip',
      '6 b.fields.0.options',
    ])
    expect(places(block('type: ranked\noptions: {source: script}\nrequired: maybe'))).toEqual([
      '8 b.fields.0.options.source',
      '9 b.fields.0.required',
    ])
    expect(places(block('type: ranked\noptions: some'))).toEqual(['8 b.fields.0.options'])
    expect(places(`${block()}    - text\n    - more`)).toEqual(['8 b.fields.1', '9 b.fields.2'])
  })

  test.each(['f', 'b.f'])('dynamic options can be given as %s', (key) => {
    const skill = parseSkill({ id: 'skill' }, block('type: single-select\noptions: {source: agent}'))
    const [found] = selectBlocks(skill, { id: 'b' })
    const { schema } = compileInteraction({ skill: { id: 'skill' }, block: found, options: { [key]: ['one'] } })
    expect(schema.properties.f.enum).toEqual(['one'])
  })

  test('what the draft says to put up with is a warning', () => {
    const { interactions, problems, warnings } = lint(block('type: slider\nrequried: true', 'trigger: on-confirm'))
    expect(problems).toEqual([])
    expect(warnings.map(({ line }) => line)).toEqual([3, 7, 8])
    expect(interactions).toMatchObject([{ trigger: 'on-demand', schema: { properties: { f: { type: 'string' } } } }])
  })

  test('a broken block is refused, and the others still run', () => {
    const skill = parseSkill(
      { id: 'skill' },
      block() + block('type: ranked\noptions: {source: script}', 'trigger: before-start').replace('id: b', 'id: c'),
    )
    expect(selectBlocks(skill, { id: 'b' })).toHaveLength(1)
    expect(() => selectBlocks(skill, { trigger: 'before-start' })).toThrow(/INTERACTIONS.md:15: .*source: script/)
    expect(() => selectBlocks(skill, { phase: 'late' })).toThrow(/has: b \(on-demand\), c/)
  })

  test('no damage to a file throws, or gives a line outside it', () => {
    const cut = fc.tuple(
      fc.nat(EXAMPLE.length),
      fc.nat(40),
      fc.string({ unit: fc.constantFrom(...'-:[]{}&*!|>#"\n\t a`') }),
    )
    const holds = ([from, length, insert]) => {
      const text = EXAMPLE.slice(0, from) + insert + EXAMPLE.slice(from + length)
      const { problems, interactions } = lint(text)
      expect(problems.length + interactions.length).toBeGreaterThan(0)
      for (const { line } of problems) expect(text.split('\n')[line - 1]).toBeDefined()
    }
    fc.assert(fc.property(cut, holds), { seed: 7, numRuns: 80 })
  })
})

test.each([
  ['name: a\nversion: 1.0\nhuman-interactions: true', { name: 'a', version: '1.0', signalled: true }],
  ['metadata:\n  version: "2"\n  human-interactions: "true"', { version: '2', signalled: true }],
  ['description: Use when: asked\n  twice: or more\nhuman-interactions: True', { signalled: true, problems: [] }],
  ['human-interactions: false', { signalled: false, problems: [] }],
  ['name: a\nhuman-interactions: sure', { signalled: false, problems: [{ line: 3 }] }],
  ['name: a\n---\nhuman-interactions: true', { signalled: false }],
])('SKILL.md with %j', (frontmatter, expected) => {
  expect(readManifest(`\uFEFF---\n${frontmatter}\n---\n# Body`.replaceAll('\n', '\r\n'))).toMatchObject(expected)
})

test.each([
  ['type: text\nrequired: true', 'text', 'a', ' '],
  ['type: textarea', 'text', 'a\nb', 1],
  ['type: confirm\nrequired: true', 'choice', false, 'yes'],
  ['type: single-select\noptions: [a, b, a]', 'choice', 'a', 'c'],
  ['type: multi-select\nrequired: true\noptions: [a, b]', 'multi-choice', ['b'], []],
  ['type: multi-select\nrequired: true\noptions: [a]', 'list', ['a'], ['a', 'a']],
  ['type: ranked\noptions: [a, b]', 'ranked', ['b', 'a'], ['b']],
  ['type: single-select\noptions: {source: agent}', 'text', 'typed', ''],
  ['type: ranked\noptions: {source: agent, fallback: []}', 'list', ['typed'], ['']],
])('%j is drawn as %s', (field, kind, good, bad) => {
  const schema = schemaOf(field)
  expect(readForm(fieldTree(schema), undefined, 'Answer').children[0].field.kind).toBe(kind)
  expect(valueProblems(schema, { f: good })).toEqual([])
  expect(valueProblems(schema, { f: bad })).not.toEqual([])
})

test('the yes of a confirmation is never filled in, whatever its default', () => {
  const schema = schemaOf('type: confirm\nrequired: true\ndefault: true', CONFIRMATION)
  expect(readForm(fieldTree(schema), undefined, 'Details').value).toEqual({})
  expect(valueProblems(schema, { f: false })).toMatchObject([{ message: expect.stringMatching(/needs a yes/) }])
})
