import { expect, test } from 'vitest'
import { drawnPart } from './drawn-part.ts'
import { fieldTree } from './field-tree.ts'
import { allNodes, readForm } from './read-form.ts'
import { toDraft } from './to-draft.ts'

const number = (value) => ({ type: 'number', default: value })
const numbers = { a: number(1), b: number(2), c: number(3) }

const read = (schema, draft?) => readForm(fieldTree(schema), draft, 'Answer')
const typed = (schema, path, text) =>
  allNodes(read(schema))
    .find((node) => node.path.join('.') === path)
    .put({ kind: 'number', text })

/** `size` counts the form itself as one field. */
function sent(schema, size, draft?) {
  const { value, problems } = drawnPart(read(schema, draft), draft, size)
  return problems.length > 0 ? problems.map(({ path }) => `stopped at ${path.join('.')}`) : value
}

test('a default is sent once it is drawn, and not before', () => {
  expect(sent({ properties: numbers }, 3)).toStrictEqual({ a: 1, b: 2 })
  expect(sent({ properties: numbers }, 4)).toStrictEqual({ a: 1, b: 2, c: 3 })
})

test('what the person gave is sent wherever it stands, as after a reload', () => {
  const schema = { properties: numbers }
  expect(sent(schema, 2, typed(schema, 'c', '9'))).toStrictEqual({ a: 1, c: 9 })
})

test('arguments that are being edited stay whole', () => {
  const schema = { properties: { ...numbers, list: { items: { type: 'number' } } } }
  const args = { a: 5, c: 6, list: [1, 2] }
  expect(sent(schema, 2, toDraft(fieldTree(schema), args))).toStrictEqual(args)
})

test.each([
  ['a default', number(2)],
  ['a group of defaults', { properties: numbers }],
  ['a ranking', { items: { enum: ['x', 'y'] }, 'x-beckon-widget': 'ranked' }],
])('%s that is required must be drawn first', (_name, last) => {
  const schema = { properties: { a: number(1), last }, required: ['last'] }
  expect(sent(schema, 2)).toEqual(['stopped at last'])
  expect(sent(schema, 9)).toHaveProperty('last')
})

test('an unseen default has no say in a condition', () => {
  const schema = { properties: numbers, dependentRequired: { c: ['d'] } }
  expect(sent(schema, 2)).toStrictEqual({ a: 1 })
})

test('a group’s default is not sent until all of it is drawn, even after an edit to its start', () => {
  const schema = { properties: { list: { items: { type: 'number' }, default: [1, 2, 3] } } }
  const edited = JSON.parse(JSON.stringify(typed(schema, 'list.0', '9')))
  expect(sent(schema, 1)).toStrictEqual({})
  expect(sent(schema, 4)).toEqual(['stopped at list.2'])
  expect(sent(schema, 4, edited)).toEqual(['stopped at list.2'])
  expect(sent(schema, 5, edited)).toStrictEqual({ list: [9, 2, 3] })
})
