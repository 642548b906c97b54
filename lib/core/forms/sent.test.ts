import { expect, test } from 'vitest'
import { parseJson, stringifyJson } from '../../contract/json.ts'
import { unfitDefaults } from '../json-schema/check.ts'
import { answerSchema, schemaFromValue } from './answer-schema.ts'
import { drawnPart } from './drawn-part.ts'
import { fieldTree } from './field-tree.ts'
import { allNodes, formProblems, openedDraft, pickBranch, readForm } from './read-form.ts'
import { toDraft } from './to-draft.ts'

const read = (schema, draft?) => readForm(fieldTree(schema), draft, 'Answer')
const at = (root, path) => allNodes(root).findLast((node) => node.path.join('.') === path)
const stops = (root) => formProblems(root).map(({ path }) => path.join('.'))
const needing = (properties, more = {}) => ({ type: 'object', properties, required: Object.keys(properties), ...more })

test.each([
  { const: true },
  { const: false },
  { type: 'boolean', const: true, default: true },
  { enum: [true] },
  { enum: ['I agree'], default: 'I agree' },
  { oneOf: [{ const: 'yes', title: 'I agree' }], default: 'yes' },
  { anyOf: [{ const: true }, { type: 'null' }], default: true },
  { type: 'boolean', not: { const: false }, default: true },
  { const: true, 'x-beckon-widget': 'confirm' },
  { items: { anyOf: [{ const: 'a' }] }, minItems: 1, uniqueItems: true, default: ['a'] },
])('%j is not agreed to for the person', (agree) => {
  expect(stops(read(agree))).toEqual([''])
  expect(stops(read(needing({ agree })))).toEqual(['agree'])
  expect(read({ properties: { agree } }).value).toEqual({})
})

test('a tick sends the consent, and a fixed part needs none', () => {
  const schema = needing({ agree: { const: true }, version: { const: 'v1' } })
  const box = at(read(schema), 'agree')
  const ticked = read(schema, box.put(openedDraft(box.field)))
  expect([ticked.value, stops(ticked)]).toEqual([{ agree: true, version: 'v1' }, []])
})

test('a group’s default picks its branch, but agrees to nothing', () => {
  const branch = (kind) => needing({ kind: { enum: [kind] }, agree: { const: true } })
  const root = read({ oneOf: [branch('a'), branch('b')], default: { kind: 'b', agree: true } })
  expect([root.value, stops(root)]).toEqual([{ kind: 'b' }, ['agree']])
})

test('picking a branch neither ticks its consent nor brings one along', () => {
  const alone = { anyOf: [needing({ agree: { const: true } }), { type: 'string' }] }
  expect(stops(read(alone, pickBranch(read(alone), 0)))).toEqual(['agree'])
  const two = { oneOf: ['a', 'b'].map((kind) => needing({ kind: { const: kind }, agree: { const: true } })) }
  const first = read(two, toDraft(fieldTree(two), { kind: 'a', agree: true }))
  expect(stops(first)).toEqual([])
  expect(stops(read(two, pickBranch(first, 1)))).toEqual(['agree'])
})

test.each([
  { type: 'integer', minimum: 1, default: 0 },
  { type: 'string', minLength: 1, default: '' },
  { type: 'number', multipleOf: 5, default: 3 },
  { items: { type: 'number' }, default: ['a'] },
  { type: 'string', format: 'email', default: '' },
  { anyOf: [{ $ref: '#/$defs/code' }, { type: 'null' }], default: 'none' },
])('the default of %j is left out', (broken) => {
  const schema = { properties: { broken, fine: { pattern: '^a', default: 'a' } }, $defs: { code: { pattern: '^a' } } }
  const root = read(answerSchema({ schema, findings: { unfit_defaults: unfitDefaults(schema) } }))
  expect([root.value, stops(root)]).toEqual([{ fine: 'a' }, []])
  if (!('format' in broken || 'anyOf' in broken)) expect(read(schema).value).toEqual({ fine: 'a' })
})

test('a ranking is not sent until every place that is sent is drawn', () => {
  const ranking = { items: { enum: Array.from({ length: 1001 }, (_, index) => index) }, 'x-beckon-widget': 'ranked' }
  const problems = (schema, size) => drawnPart(read(schema), undefined, size).problems
  expect(problems(ranking, 200)).toHaveLength(1)
  expect(problems(ranking, 400)).toEqual([])
  expect(problems({ ...ranking, maxItems: 3 }, 200)).toEqual([])
})

test.each([
  [{}, { kind: 'json', text: '{"a":' }],
  [{}, { kind: 'json', text: '[{"a":1,"a":2}]' }],
  [{ type: 'number' }, { kind: 'number', text: '1e' }],
  [{ format: 'date' }, { kind: 'date', text: '?' }],
  [{ format: 'date-time' }, { kind: 'moment', local: '?' }],
  [{ type: 'object' }, { kind: 'object', named: [], rows: [{ id: 0, draft: { kind: 'json', text: '1' } }] }],
])('an optional %j that holds %j stops the form', (part, draft) => {
  const schema = { properties: { part } }
  expect(stops(read(schema, at(read(schema), 'part').put(draft)))).toHaveLength(1)
})

test('long numbers go through defaults, options, edits and stored drafts whole', () => {
  const schema = parseJson(`{"properties":{
    "a":{"type":"integer","maximum":9007199254740993,"default":9007199254740993},
    "b":{"enum":[9007199254740992,9007199254740993],"default":9007199254740993},
    "c":{"default":[1e400]}}}`)
  const text = '{"a":9007199254740993,"b":9007199254740993,"c":[1e400]}'
  expect(stringifyJson(read(schema).value)).toBe(text)
  for (const each of [schema, schemaFromValue(parseJson(text))]) {
    const root = read(each, JSON.parse(JSON.stringify(toDraft(fieldTree(each), parseJson(text)))))
    expect([stringifyJson(root.value), stops(root), at(root, 'a').draft.kind]).toEqual([text, [], 'number'])
  }
  expect(stops(read(schema, at(read(schema), 'a').put({ kind: 'number', text: '9007199254740994' })))).toEqual(['a'])
})
