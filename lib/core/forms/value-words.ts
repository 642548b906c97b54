import type { JsonSchema } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { jsonKey, sameJson } from '../json-schema/json.ts'
import { fieldTree } from './field-tree.ts'
import { valueLabel } from './options.ts'
import { type FormNode, readForm } from './read-form.ts'
import { toDraft } from './to-draft.ts'
import type { Option } from './types.ts'

/** `head` is a field's name with its colon, or the mark of a list's item. */
type Entry = { head: string; isField?: boolean; body: Outline }
type Outline = string | Entry[]

const EMPTY = '(empty)'
const HIDDEN = '(hidden)'
const BULLET = '•'

// A line break in a name would let it pose as another field.
const named = (label: string, body: Outline): Entry => ({
  head: label.replace(/\s+/g, ' ').replace(/(?<![?:])$/, ':'),
  isField: true,
  body,
})
const numbered = (body: Outline, index: number): Entry => ({ head: `${index + 1}.`, body })
const bulleted = (body: Outline): Entry => ({ head: BULLET, body })

/** A value that no schema describes. */
function plainOutline(value: unknown): Outline {
  if (Array.isArray(value)) return value.map(plainOutline).map(numbered)
  if (isJsonObject(value)) return Object.entries(value).map(([key, part]) => named(valueLabel(key), plainOutline(part)))
  if (typeof value === 'boolean') return value ? 'Yes' : 'No'
  return value === '' ? EMPTY : valueLabel(value)
}

function optionOutliner(options: Option[]): (value: unknown) => Outline {
  const labels = new Map(options.map(({ value, label }) => [jsonKey(value), label]))
  return (value) => {
    const label = labels.get(jsonKey(value))
    return label === undefined || (typeof value !== 'string' && label === valueLabel(value))
      ? plainOutline(value)
      : label
  }
}

function unionOutline(node: FormNode, label: string): Outline {
  const [child] = node.children
  if (!child) return label
  const inner = outlineOf(child)
  // The branch's name stands for its tag, which is not among the fields.
  if (typeof inner === 'string' || child.field.kind !== 'object') return inner
  return inner.length > 0 ? [named(label, inner)] : label
}

function outlineOf(node: FormNode): Outline {
  const { field, draft, value } = node
  const given = node.children.filter((child) => child.value !== undefined)
  if (draft.kind === 'json' || draft.kind === 'null') return plainOutline(value)
  switch (field.kind) {
    case 'object':
      return given.map((child) => named(child.label, outlineOf(child)))
    case 'list': {
      const prefix = field.prefix()
      return given.map((child, index) =>
        prefix[index]?.title ? named(child.label, outlineOf(child)) : numbered(outlineOf(child), index),
      )
    }
    case 'union':
      return unionOutline(node, (draft.kind === 'union' && field.branches()[draft.branch]?.label) || '')
    case 'choice':
      return optionOutliner(field.options)(value)
    case 'multi-choice':
    case 'ranked':
      return (value as unknown[]).map(optionOutliner(field.options)).map(field.kind === 'ranked' ? numbered : bulleted)
    default:
      return field.kind === 'text' && field.format === 'password' ? HIDDEN : plainOutline(value)
  }
}

function linesOf(outline: Outline): string[] {
  if (typeof outline === 'string') return outline.split(/\r?\n/)
  if (outline.length === 0) return [EMPTY]
  return outline.flatMap(({ head, isField, body }) => {
    const lines = linesOf(body)
    const indent = ' '.repeat(isField ? 2 : head.length + 1)
    const isBlock = isField && (lines.length > 1 || (typeof body !== 'string' && body.length > 0))
    if (isBlock) return [head, ...lines.map((line) => indent + line)]
    return lines.map((line, index) => (index === 0 ? `${head} ` : indent) + line)
  })
}

/** A value as an indented outline in plain text, under the labels that its form had. */
export function describeValue(value: unknown, schema: JsonSchema = true): string {
  const field = fieldTree(schema)
  const root = readForm(field, toDraft(field, value), '')
  // Whatever the form would drop or add, what is told is the value itself.
  return linesOf(sameJson(root.value, value) ? outlineOf(root) : plainOutline(value)).join('\n')
}
