import type { JsonObject, JsonSchema } from '../../contract/common.ts'
import { arrayShape } from './array-shape.ts'
import { spend, withinBudget } from './budget.ts'
import { objectShape } from './object-shape.ts'
import { fixedOptions, YES_NO } from './options.ts'
import {
  allowsNothing,
  declaredTypes,
  flatten,
  has,
  impliedType,
  listAt,
  notesOf,
  type Parts,
  widgetOf,
} from './parts.ts'
import { numberShape, stringShape } from './scalar-shapes.ts'
import { type Source, sourceOf } from './source.ts'
import type { Field, Notes, Shape } from './types.ts'
import { unionShape } from './union-shape.ts'

export const JSON_FIELD: Field = { kind: 'json', nullable: false, fits: () => true }

type Tree = {
  root: JsonSchema
  source: Source
  ids: Map<JsonObject, number>
  /** By the ids of their parts. Undefined while the field is being worked out. */
  fields: Map<string, Field | undefined>
}

/** The lists of alternatives that are already decided on the way to a branch. */
type Decided = ReadonlySet<unknown>

const SHAPING = ['type', 'const', 'enum', 'properties', 'items', 'prefixItems', 'anyOf', 'oneOf']

/** The first union left whose branches differ in shape. One that lists only `required` or limits draws nothing. */
function nextUnion({ source }: Tree, parts: Parts, decided: Decided): unknown[] | undefined {
  const shaped = has(parts, 'type', 'properties')
  return parts
    .flatMap((part) => [listAt(part, 'oneOf'), listAt(part, 'anyOf')])
    .find((list) => list.length > 0 && !decided.has(list) && (!shaped || has(flatten(source, list), ...SHAPING)))
}

function typeShape(tree: Tree, parts: Parts, type: string | undefined, decided: Decided): Shape {
  const child = (schemas: unknown[]): Field => fieldOf(tree, schemas) ?? JSON_FIELD
  switch (type) {
    case 'string':
      return stringShape(parts)
    case 'number':
    case 'integer':
      return numberShape(parts, type === 'integer')
    case 'boolean':
      return { kind: 'choice', options: YES_NO, yesNo: true }
    case 'null':
      return { kind: 'const', value: null }
    case 'array':
      return arrayShape(parts, child)
    case 'object':
      return objectShape(
        tree.source,
        parts,
        child,
        parts.filter((part) => !decided.has(part.oneOf ?? part.anyOf)),
      )
    default:
      return { kind: 'json' }
  }
}

function shapeOf(tree: Tree, parts: Parts, decided: Decided): Shape & Partial<Field> {
  if (allowsNothing(parts)) return { kind: 'never' }
  // Sending the form is the confirmation, which can stand only for the whole answer.
  if (widgetOf(parts) === 'confirm' && parts[0] === tree.root && has(parts, 'anyOf')) return { kind: 'confirm' }

  const union = nextUnion(tree, parts, decided)
  const options = fixedOptions(parts)
  // Beside an `enum`, a union can only be there to give the values their titles.
  if (union && (!options || has(flatten(tree.source, union), 'const'))) {
    const further = new Set([...decided, union])
    return unionShape(union.map((branch) => narrowed(tree, parts, branch, further)))
  }
  if (options) {
    const [first] = options
    if (!first) return { kind: 'never' }
    if (options.length > 1) return { kind: 'choice', options, yesNo: false }
    const { value } = first
    return { kind: 'const', value, needsTick: typeof value === 'boolean' || (value !== null && !has(parts, 'const')) }
  }

  const types = declaredTypes(parts) ?? [impliedType(parts)]
  if (types.length === 1) return typeShape(tree, parts, types[0], decided)
  return unionShape(types.map((type) => narrowed(tree, parts, { type }, decided)))
}

function build(tree: Tree, parts: Parts, notes: Notes, decided: Decided): Field {
  spend(parts.length)
  const shape = shapeOf(tree, parts, decided)
  const whole = { allOf: parts }
  return {
    nullable: false,
    ...shape,
    // A nullable field has the notes of its one real branch, where it has none of its own.
    ...Object.fromEntries(Object.entries(notes).filter(([, note]) => note !== undefined)),
    fits: (value) => tree.source.fits(whole, value),
  }
}

/** One alternative of a union: all that holds for the whole, and the branch besides. */
function narrowed(tree: Tree, parts: Parts, branch: unknown, decided: Decided): Field {
  const added = flatten(tree.source, [branch])
  return build(tree, [...new Set([...parts, ...added])], notesOf(added), decided)
}

/** Undefined only when a field needs itself to be worked out, as the items of a list of such lists do. */
function fieldOf(tree: Tree, schemas: unknown[]): Field | undefined {
  const parts = flatten(tree.source, schemas)
  for (const part of parts) if (!tree.ids.has(part)) tree.ids.set(part, tree.ids.size)
  const key = parts.map((part) => tree.ids.get(part)).join()
  if (tree.fields.has(key)) return tree.fields.get(key)
  tree.fields.set(key, undefined)
  try {
    tree.fields.set(key, build(tree, parts, notesOf(parts), new Set()))
  } catch (error) {
    tree.fields.delete(key)
    throw error
  }
  return tree.fields.get(key)
}

/** Turns a JSON Schema, draft 07 or 2020-12, into the tree of fields that asks for a value of it. */
export function fieldTree(schema: JsonSchema): Field {
  const tree: Tree = { root: schema, source: sourceOf(schema), ids: new Map(), fields: new Map() }
  return withinBudget(() => fieldOf(tree, [schema])) ?? JSON_FIELD
}
