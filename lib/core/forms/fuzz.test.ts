import fc from 'fast-check'
import { expect, test } from 'vitest'
import { schemaProblems, valueProblems } from '../json-schema/check.ts'
import { jsonKey } from '../json-schema/json.ts'
import { schemaFromValue } from './answer-schema.ts'
import { fieldTree } from './field-tree.ts'
import { allNodes, formProblems, openedDraft, pickBranch, readForm } from './read-form.ts'
import { toDraft } from './to-draft.ts'

const RUN = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1500) }
const SLOW = { timeout: 600_000 }

// Few names and few values, so that schemas and values often meet.
const name = fc.constantFrom('a', 'b', 'a.b', 'a/b', '', '0', 'constructor', '__proto__', '이름')
const scalar = fc.constantFrom(null, true, false, 0, 1, 1.5, '', 'a', '1', '2030-01-31', '2030-01-31T09:00:00Z')
const named = (values) => fc.array(fc.tuple(name, values), { maxLength: 3 }).map(Object.fromEntries)
const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'object', 'array', 'null')

const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 3 }), named(tie('value'))),
}))

const { schema: part } = fc.letrec((tie) => {
  const child = tie('schema')
  const list = fc.array(child, { minLength: 1, maxLength: 3 })
  const keywords = (table) => Object.entries(table).map(([keyword, content]) => content.map((each) => [keyword, each]))
  const plain = keywords({
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.array(value, { maxLength: 3 }),
    const: value,
    default: value,
    required: fc.uniqueArray(name, { maxLength: 2 }),
    format: fc.constantFrom('date', 'date-time', 'time', 'email', 'toString'),
    pattern: fc.constantFrom('^a', 'Z$'),
    minItems: fc.nat(3),
    maxItems: fc.nat(3),
    minLength: fc.nat(2),
    minimum: fc.nat(2),
    uniqueItems: fc.boolean(),
    $ref: fc.constantFrom('#', '#/$defs/shared'),
    dependentRequired: named(fc.uniqueArray(name, { maxLength: 2 })),
    'x-beckon-widget': fc.constantFrom('ranked', 'textarea'),
  })
  const each = (words, content) => keywords(Object.fromEntries(words.split(' ').map((word) => [word, content])))
  const nesting = [
    ...each('items additionalProperties propertyNames not if then else', child),
    ...each('anyOf oneOf allOf prefixItems', list),
    ...each('properties patternProperties dependentSchemas', named(child)),
    ...keywords({ properties: named(child) }),
  ]
  const made = (choices) => fc.array(fc.oneof(...choices), { maxLength: 4 }).map(Object.fromEntries)
  return { schema: fc.oneof({ maxDepth: 3 }, made(plain), made([...plain, ...nesting]), made(nesting), fc.boolean()) }
})

const schema = fc
  .tuple(part, part)
  .map(([root, shared]) => (typeof root === 'boolean' ? root : { ...root, $defs: { shared } }))
  .filter((candidate) => schemaProblems(candidate).length === 0)

const stored = (draft) => JSON.parse(JSON.stringify(draft))

test('a valid value comes back from its stored draft unchanged, and the form has nothing against it', SLOW, () => {
  fc.assert(
    fc.property(schema, value, (schema, value) => {
      const problems = valueProblems(schema, value)
      expect(JSON.stringify(problems)).not.toMatch(/cannot be used|undefined/)
      const field = fieldTree(schema)
      const root = readForm(field, stored(toDraft(field, value)), 'Answer')
      if (problems.length > 0) return
      expect(jsonKey(root.value)).toBe(jsonKey(value))
      expect(formProblems(root)).toEqual([])
    }),
    RUN,
  )
})

test('any run of edits leaves a form that sends JSON or says what is missing', SLOW, () => {
  const edit = fc.tuple(fc.nat(), fc.nat(3), value)
  fc.assert(
    fc.property(schema, fc.array(edit, { maxLength: 6 }), (schema, edits) => {
      const field = fieldTree(schema)
      let root = readForm(field, undefined, 'Answer')
      for (const [place, how, given] of edits) {
        const nodes = allNodes(root)
        const node = nodes[place % nodes.length]
        const drafts = [
          { kind: 'unset' },
          openedDraft(node.field),
          pickBranch(node, place % 3),
          toDraft(node.field, given),
        ]
        root = readForm(field, stored(node.put(drafts[how])), 'Answer')
      }
      if (formProblems(root).length === 0) expect(jsonKey(stored(root.value))).toBe(jsonKey(root.value))
    }),
    RUN,
  )
})

test('any JSON at all is refused as a schema, or can be drawn and checked against', SLOW, () => {
  const keyword = fc.constantFrom(
    ...'type enum items properties required anyOf $ref $id pattern if dependencies $defs'.split(' '),
  )
  const anything = fc.dictionary(
    keyword,
    fc.oneof(value, part, fc.constantFrom('#/enum', '#/required/0', '#/%', 'a:b')),
  )
  fc.assert(
    fc.property(anything, value, (schema, value) => {
      if (schemaProblems(schema).length > 0) return
      expect(JSON.stringify(valueProblems(schema, value))).not.toContain('cannot be used')
      const field = fieldTree(schema)
      expect(readForm(field, toDraft(field, value), 'Answer').path).toEqual([])
    }),
    RUN,
  )
})

test('any JSON value survives being edited with no schema', SLOW, () => {
  fc.assert(
    fc.property(fc.oneof(value, fc.jsonValue()), (value) => {
      const field = fieldTree(schemaFromValue(value))
      const root = readForm(field, stored(toDraft(field, value)), 'Arguments')
      expect(JSON.stringify(root.value)).toBe(JSON.stringify(value))
      expect(formProblems(root)).toEqual([])
    }),
    RUN,
  )
})
