import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { valueProblems } from '../json-schema/check.ts'
import { answerSchema, schemaFromValue } from './answer-schema.ts'
import { fieldTree } from './field-tree.ts'
import cases from './fixtures/forms.json'
import { allNodes, formProblems, openedDraft, pickBranch, readForm } from './read-form.ts'
import { toDraft, UNSET } from './to-draft.ts'

const schemaOf = (id) => cases.find((sample) => sample.id === id).schema

/** A form with no browser: each call changes the field at a dotted path, as its control would. */
function formOf(schema, value?) {
  const field = fieldTree(schema)
  let draft = value === undefined ? undefined : toDraft(field, value)
  const root = () => readForm(field, draft, 'Answer')
  const at = (path) => allNodes(root()).find((node) => node.path.join('.') === path)
  const set = (path, next) => {
    draft = at(path).put(next)
  }
  return {
    at,
    set,
    type: (path, text) => set(path, { kind: at(path).field.kind, text }),
    pick: (path, value) => set(path, { kind: 'choice', picked: JSON.stringify(value) }),
    branch: (path, index) => set(path, pickBranch(at(path), index)),
    open: (path) => set(path, openedDraft(at(path).field)),
    value: () => root().value,
    nodes: () => allNodes(root()),
    problems: () => formProblems(root()).map(({ path, message }) => `${path.join('.')}: ${message}`),
  }
}

test.each(cases)('$id: every value comes back unchanged, and valid ones through real controls', (sample) => {
  for (const value of sample.valid) {
    const form = formOf(sample.schema, value)
    expect(form.value()).toStrictEqual(value)
    expect(form.problems()).toEqual([])
    expect(form.nodes().some(({ draft }) => draft.kind === 'json')).toBe(
      sample.id === 'zod-any-value' && 'payload' in value,
    )
  }
})

describe('an untouched form sends only the defaults that it shows', () => {
  test.each([
    ['zod-falsy-defaults-required', { notify: false, retries: 0, suffix: '' }],
    ['zod-optional-containers', {}],
    ['zod-mixed-literals', {}],
    ['zod-primitive-union', {}],
    ['pydantic-optional-scalars', {}],
    ['pydantic-nullable-discriminated', {}],
    ['pydantic-optional-nested-model', { primary: { port: 5432 } }],
    ['pydantic-recursive-root-ref', {}],
    ['elicit-required-boolean', {}],
    ['plain-type-array-and-const', { version: 2 }],
  ])('%s', (id, value) => expect(formOf(schemaOf(id)).value()).toStrictEqual(value))

  test('a cleared default is left out', () => {
    const form = formOf(schemaOf('elicit-enum-names'))
    form.set('bump', UNSET)
    expect(form.value()).toStrictEqual({})
  })
})

describe('nothing hidden is sent', () => {
  test('the default of a condition that no longer holds', () => {
    const form = formOf(schemaOf('plain-if-then-else'))
    form.pick('mode', 'canary')
    expect(form.value()).toEqual({ mode: 'canary', percent: 10 })
    form.type('percent', '20')
    form.pick('mode', 'now')
    expect(form.value()).toEqual({ mode: 'now' })
  })

  test('a hidden answer does not keep a further field open', () => {
    const when = (key, properties) =>
      JSON.parse(`{"if": {"required": ["${key}"]}, "then": ${JSON.stringify({ properties })}}`)
    const form = formOf({
      properties: { a: { type: 'string' } },
      allOf: [when('a', { b: { type: 'string' } }), when('b', { c: { default: 1 } })],
    })
    form.type('a', 'x')
    form.type('b', 'y')
    expect(form.value()).toEqual({ a: 'x', b: 'y', c: 1 })
    form.set('a', UNSET)
    expect(form.value()).toEqual({})
  })

  test('the fields of a branch left behind', () => {
    const form = formOf(schemaOf('zod-discriminated-union'))
    form.branch('decision', 1)
    form.type('decision.days', '2')
    form.branch('decision', 0)
    expect(form.value()).toEqual({ decision: { kind: 'ship' } })
  })
})

test('a union under a dependency follows the answer, which can still be changed', () => {
  const oneOf = [
    { properties: { pet: { enum: ['no'] } } },
    { properties: { pet: { enum: ['yes'] }, age: { type: 'number' } }, required: ['age'] },
  ]
  const form = formOf({ properties: { pet: { enum: ['no', 'yes'] } }, dependentSchemas: { pet: { oneOf } } })
  form.pick('pet', 'yes')
  expect(form.problems()).toEqual(['age: This is required.'])
  form.pick('pet', 'no')
  expect(form.nodes()).toHaveLength(2)
})

test('a tag that the schema leaves optional is sent all the same', () => {
  const form = formOf({ oneOf: ['a', 'b'].map((kind) => ({ properties: { kind: { const: kind } } })) })
  form.branch('', 1)
  expect(form.value()).toEqual({ kind: 'b' })
})

test('labels tell fields, options and branches apart', () => {
  const labels = (items) => items.map(({ label }) => label)
  expect(labels(formOf(schemaOf('pydantic-optional-nested-model')).at('').children)).toEqual(['primary', 'replica'])
  expect(labels(formOf(schemaOf('zod-mixed-literals')).at('limit').field.options)).toEqual([
    '0',
    '10',
    '"10"',
    'all',
    'false',
    'None',
  ])
  expect(labels(formOf(schemaOf('pydantic-untagged-union')).at('target').field.branches())).toEqual(['ById', 'ByName'])
  expect(labels(formOf(schemaOf('zod-enum-or-free-text')).at('stack').field.branches())).toEqual([
    'node',
    'python',
    'Text',
  ])
})

test('a map refuses an entry with no name, or a name used twice', () => {
  const form = formOf(z.toJSONSchema(z.record(z.string(), z.number())))
  const draft = { kind: 'number', text: '1' }
  form.set('', {
    kind: 'object',
    named: [],
    rows: [
      { id: 0, key: 'a', draft },
      { id: 1, key: 'a', draft },
      { id: 2, draft },
    ],
  })
  expect(form.problems()).toEqual(['a: The name "a" is used twice.', ': Give this entry a name, or remove it.'])
})

test.each([
  [{ type: 'array', items: { enum: ['a', 'b'] }, 'x-beckon-widget': 'ranked' }, 'ranked'],
  [{ type: 'array', items: { enum: ['a', 'b'] }, uniqueItems: true, minItems: 2 }, 'ranked'],
  [{ type: 'array', items: { enum: ['a', 'b'] }, minItems: 3 }, 'list'],
  [{ type: 'array', items: { type: 'boolean' } }, 'list'],
  [{ type: 'array', items: { $ref: '#' } }, 'list'],
  [{ type: 'string', anyOf: [{ format: 'email' }, { format: 'uri' }] }, 'text'],
  [{ $ref: '#n', $defs: { n: { $anchor: 'n', type: 'integer' } } }, 'number'],
  [answerSchema({ options: ['only'] }), 'choice'],
  [answerSchema({}), 'text'],
  [answerSchema({ external_url: 'https://example.com' }), 'confirm'],
  [true, 'json'],
  [false, 'never'],
])('%j is drawn as %s', (schema, kind) => expect(fieldTree(schema).kind).toBe(kind))

test('an out-of-band question is confirmed with true, or with a note', () => {
  const schema = answerSchema({ external_url: 'https://example.com' })
  expect(formOf(schema).value()).toBe(true)
  expect([true, 'done', '', false].map((value) => valueProblems(schema, value).length)).toEqual([0, 0, 1, 1])
})

describe('editing arguments', () => {
  const args = JSON.parse(
    '{"n": "8080", "m": 1e21, "on": false, "none": null, "list": [1, "1"], "__proto__": {"a": []}, "s": ""}',
  )

  test('with no schema, one change leaves the rest as it was', () => {
    const form = formOf(schemaFromValue(args), args)
    form.type('n', '9090')
    expect(JSON.stringify(form.value())).toBe(JSON.stringify({ ...args, n: '9090' }))
  })

  test('keys and types that the schema does not expect survive, and no default is added', () => {
    const schema = { properties: { n: { type: 'number' }, absent: { default: 1 } } }
    expect(JSON.stringify(formOf(schema, args).value())).toBe(JSON.stringify(args))
  })
})

test.each([
  ['a key that depends on itself', { dependentRequired: { a: ['a'] }, type: 'object' }, { a: [] }],
  ['an entry outside the pattern', { patternProperties: { a: { required: ['a'] } } }, { b: {} }],
])('found by fuzzing: %s', (_, schema, value) => {
  const form = formOf(schema, value)
  expect([form.value(), form.problems()]).toEqual([value, []])
})

describe('no schema freezes the tab', () => {
  const chain = (level) => ({
    $ref: '#/$defs/d0',
    $defs: {
      ...Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`d${n}`, level({ $ref: `#/$defs/d${n + 1}` })])),
      d40: { type: 'string' },
    },
  })

  test('a pattern is never run: the fields that hang on it are offered, not demanded', () => {
    const schema = JSON.parse(`{"properties": {"a": {"type": "string", "pattern": "^(a+)+$"}},
      "if": {"properties": {"a": {"pattern": "^(a+)+$"}}}, "then": {"properties": {"b": {"type": "string"}}, "required": ["b"]}}`)
    const form = formOf(schema)
    form.type('a', `${'a'.repeat(80)}!`)
    expect(form.at('b').required).toBe(false)
  })

  test.each([
    ['an object that requires itself', { properties: { a: { $ref: '#' }, b: { $ref: '#' } }, required: ['a', 'b'] }],
    ['a default that holds itself', { properties: { a: { $ref: '#' } }, required: ['a'], default: { a: {} } }],
    ['doubling properties', chain((next) => ({ properties: { a: next, b: next }, required: ['a', 'b'] }))],
    ['doubling allOf', chain((next) => ({ allOf: [next, { ...next }] }))],
    ['doubling anyOf', chain((next) => ({ anyOf: [next, { ...next }] }))],
    ['a billion required items', { items: { $ref: '#' }, minItems: 1e9 }],
    ['a circle of references', { $ref: '#' }],
  ])('%s', { timeout: 60_000 }, (_, schema) => {
    expect(formOf(schema).nodes().length).toBeLessThan(5000)
  })

  test('a value too large to draw is kept whole, as JSON', { timeout: 60_000 }, () => {
    const value = Array.from({ length: 300_000 }, () => 1)
    expect(JSON.stringify(formOf(schemaFromValue(value), value).value())).toBe(JSON.stringify(value))
  })
})
