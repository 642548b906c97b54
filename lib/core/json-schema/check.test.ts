import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import cases from '../forms/fixtures/forms.json'
import { schemaProblems, valueProblems } from './check.ts'

const told = (problems) => problems.map(({ path, message }) => `${path.join(' > ')}: ${message}`)
const schemaOf = (id) => cases.find((sample) => sample.id === id).schema

test.each(cases)('$id', ({ schema, valid, invalid }) => {
  expect(schemaProblems(schema)).toEqual([])
  for (const value of valid) expect(valueProblems(schema, value)).toEqual([])
  for (const value of invalid) expect(valueProblems(schema, value), JSON.stringify(value)).not.toEqual([])
})

describe('a problem stands at its field, in plain words', () => {
  test.each([
    ['zod-discriminated-union', { decision: { kind: 'delay' } }, ['decision > days: This is required.']],
    ['zod-discriminated-union', { decision: { kind: 'delay', days: 0 } }, ['decision > days: Must be 1 or more.']],
    ['zod-discriminated-union', { decision: { kind: 'x' } }, ['decision > kind: Must be "ship", "delay" or "drop".']],
    ['zod-primitive-union', { port: true }, ['port: Must be text or a number.']],
    ['zod-enum-or-free-text', { stack: 'go' }, ['stack: Must have at least 3 characters.']],
    ['zod-string-formats', { mail: 'team' }, ['mail: Must be an email address, such as name@example.com.']],
    ['pydantic-optional-scalars', { budget: -1 }, ['budget: Must be 0 or more.']],
    ['pydantic-untagged-union', { target: { id: '7' } }, ['target > id: Must be a whole number.']],
    ['pydantic-optional-nested-model', { primary: { host: 'a' }, replica: {} }, ['replica > host: This is required.']],
    ['pydantic-tuple-and-set', { corner: [1, 2], days: ['mon', 'mon'] }, ['days > 1: This is already in the list.']],
    ['plain-exactly-one-of', {}, [': Fill in "file" or "url".']],
    ['plain-exactly-one-of', { file: 'a', url: 'https://example.com' }, [': Fill in only one of "file" or "url".']],
    ['plain-dependencies-draft07', { branch: 'main' }, ['repo: This is required.']],
    ['plain-names-like-paths', { 'db.host': 'a', 'ids[0]': 0, 'src/app': 1 }, ['src/app: Must be true or false.']],
  ])('%s %j', (id, value, expected) => {
    expect(told(valueProblems(schemaOf(id), value))).toEqual(expected)
  })
})

test.each([
  ['keys in another order', { enum: [{ a: 1, b: 2 }] }, { b: 2, a: 1 }, true],
  ['an extra key with a built-in name', { properties: { a: {} } }, { constructor: 1, valueOf: 2 }, true],
  ['built-in names in compared values', { uniqueItems: true }, [{ valueOf: 1 }, { valueOf: 2 }], true],
  ['_id as an unknown key', { additionalProperties: false }, { _id: 1 }, false],
  ['an escape that Unicode mode refuses', { pattern: '^\\d\\-\\d$' }, '1-2', true],
  ['a key that a dependency forbids', { dependentSchemas: { a: false } }, { a: 1 }, false],
  ['a missing dependency with a built-in name', { dependentRequired: { a: ['constructor'] } }, { a: 1 }, false],
  ['an empty date', { format: 'date' }, '', false],
  ['IPv6 with a leading zero', { format: 'ipv6' }, '0:0:0:0:0:0:0:1', true],
  ['a format with a built-in name', { format: '__proto__' }, 'x', true],
  ['a reference to an anchor', { $ref: '#n', $defs: { n: { $anchor: 'n', type: 'number' } } }, 'x', false],
  ['an escaped reference', { $ref: '#/$defs/a~1b%20c', $defs: { 'a/b c': { type: 'number' } } }, 'x', false],
  [
    'a reference by $id',
    { $id: 'https://example.com/a', items: { $ref: 'b' }, $defs: { b: { $id: 'b', type: 'null' } } },
    [1],
    false,
  ],
  ['any JSON, as zod writes it', z.toJSONSchema(z.json()), { a: [1, { b: null }] }, true],
])('%s', (_, schema, value, fits) => {
  expect(schemaProblems(schema)).toEqual([])
  const problems = valueProblems(schema, value)
  expect(problems.length === 0).toBe(fits)
  expect(told(problems).join()).not.toMatch(/cannot be used|undefined/)
})

const nested = (levels) => (levels === 1 ? {} : { items: nested(levels - 1) })

test.each([
  ['text', /^: A schema must be an object/],
  [{ properties: { a: { type: 'strng' } } }, /^properties > a > type: Must be "string"/],
  [{ properties: { a: null } }, /^properties > a: A schema must be/],
  [{ required: true }, /^required: Must be a list/],
  [{ minLength: -1 }, /^minLength: /],
  [{ anyOf: [] }, /^anyOf: /],
  [{ items: [{}] }, /^items: .*prefixItems/],
  [{ pattern: '(' }, /^pattern: .*not a regular expression/],
  [{ patternProperties: { '[': {} } }, /^patternProperties > \[: /],
  [{ items: { $ref: '#/$defs/gone' } }, /^items > \$ref: .*points at nothing/],
  [{ $ref: 'https://example.com/schema.json' }, /^\$ref: .*never fetched/],
  [{ $ref: 'https://example.com/schema.json#/a' }, /^\$ref: .*never fetched/],
  [{ $ref: '#' }, /leads back to itself/],
  [{ $defs: { a: { allOf: [{ $ref: '#/$defs/b' }] }, b: { $ref: '#/$defs/a' } } }, /leads back to itself/],
  [{ description: 'x'.repeat(256 * 1024) }, /256 KiB/],
  [nested(33), /32 deep/],
])('an invalid schema is named (%#)', (schema, expected) => {
  expect(told(schemaProblems(schema))[0]).toMatch(expected)
})

describe('no schema stalls the server', () => {
  test('a pattern that backtracks without end is stopped, and says so', { timeout: 60_000 }, () => {
    const schema = { pattern: '^(a+)+$' }
    expect(told(valueProblems(schema, `${'a'.repeat(60)}!`))).toEqual([expect.stringContaining('took too long')])
    expect(valueProblems(schema, 'aaa')).toEqual([])
  })

  test.each(['allOf', 'anyOf'])('references that double at each level of %s get a true verdict', (keyword) => {
    const level = (n) => ({ [keyword]: [{ $ref: `#/$defs/d${n + 1}` }, { $ref: `#/$defs/d${n + 1}` }] })
    const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`d${n}`, level(n)]))
    const schema = { $ref: '#/$defs/d0', $defs: { ...$defs, d40: { type: 'string' } } }
    expect(schemaProblems(schema)).toEqual([])
    expect(valueProblems(schema, 'x')).toEqual([])
    expect(told(valueProblems(schema, 1))).toEqual([': Must be text.'])
  })

  test('the largest honest schema and answer are within the limit', { timeout: 60_000 }, () => {
    const properties = Object.fromEntries(Array.from({ length: 8000 }, (_, n) => [`p${n}`, { type: 'string' }]))
    expect(schemaProblems({ properties })).toEqual([])
    const children = Array.from({ length: 40_000 }, (_, n) => ({ heading: `h${n}` }))
    expect(valueProblems(schemaOf('pydantic-recursive-root-ref'), { heading: 'a', children })).toEqual([])
  })

  test('a value nested beyond the stack is refused', () => {
    const value = JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`)
    expect(told(valueProblems({ items: { $ref: '#' } }, value))).toEqual([': This is nested too deeply to check.'])
  })
})

const shared = process.env.BECKON_SHARED_DIR

test.skipIf(!shared)('agrees with the JSON Schema test suite', { timeout: 60_000 }, () => {
  const folder = `${shared}/cases/json-schema-suite`
  const groups = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => JSON.parse(readFileSync(`${folder}/${name}`, 'utf8')))
  const misses = groups.flatMap(({ schema, description, tests }) =>
    tests
      .filter(
        ({ data, valid }) => schemaProblems(schema).length > 0 || valid !== (valueProblems(schema, data).length === 0),
      )
      .map((miss) => `${description}: ${miss.description}`),
  )
  expect(groups.length).toBeGreaterThan(100)
  expect(misses).toEqual([])
})
