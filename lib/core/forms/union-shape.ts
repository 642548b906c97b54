import { jsonKey } from '../json-schema/json.ts'
import { spend } from './budget.ts'
import { distinct, repeated, valueLabel } from './options.ts'
import type { Branch, Field, FieldOf, Option, Property, Shape } from './types.ts'

/** Up to this many fixed values stand in the selector itself, beside the branches that need typing. */
const MOST_INLINE_OPTIONS = 12

const KIND_LABELS: Partial<Record<Field['kind'], string>> = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  moment: 'Time',
  list: 'List',
  'multi-choice': 'Several options',
  ranked: 'Ranking',
  object: 'Fields',
  json: 'JSON',
}

const isFixed = (field: Field): field is FieldOf<'const' | 'choice'> =>
  field.kind === 'const' || field.kind === 'choice'

function optionsOf(field: FieldOf<'const' | 'choice'>): Option[] {
  if (field.kind === 'choice') return field.options
  return [{ value: field.value, label: field.title ?? valueLabel(field.value), description: field.description }]
}

function tagValue(properties: Property[], tag: string): unknown {
  const field = properties.find(({ key }) => key === tag)?.field
  return field?.kind === 'const' ? field.value : undefined
}

/** The property that has a different fixed value in every object branch. */
function findTag(objects: Property[][]): string | undefined {
  return objects[0]?.find(({ key, field }) => {
    // With no other branch to tell apart, it is something to agree to, which the selector must not hide.
    if (field.kind !== 'const' || (field.needsTick && objects.length === 1)) return false
    spend(objects.length)
    const values = objects.map((properties) => tagValue(properties, key))
    return !values.includes(undefined) && new Set(values.map(jsonKey)).size === objects.length
  })?.key
}

/** An object branch with no name is known by the keys that set it apart. */
function keysLabel(properties: Property[], objects: Property[][]): string {
  spend(properties.length * objects.length)
  const apart = properties.filter(({ key }) => !objects.every((other) => other.some((each) => each.key === key)))
  const candidates = apart.length > 0 ? apart : properties
  const required = candidates.filter((each) => each.required)
  return (required.length > 0 ? required : candidates)
    .slice(0, 3)
    .map(({ label }) => label)
    .join(', ')
}

function openBranches(fields: Field[]): Branch[] {
  const objects = fields.flatMap((field) => (field.kind === 'object' ? [field.properties()] : []))
  const tag = findTag(objects)
  return fields.map((field) => {
    const properties = field.kind === 'object' ? field.properties() : []
    const value = tag === undefined ? undefined : tagValue(properties, tag)
    const named = field.title ?? (value === undefined ? field.typeName : valueLabel(value))
    const format = field.kind === 'text' && field.format ? `Text (${field.format})` : undefined
    const label = named ?? (keysLabel(properties, objects) || format || KIND_LABELS[field.kind] || 'Value')
    return { label, description: field.description, tag, field: { ...field, nullable: false, description: undefined } }
  })
}

function fixedBranches(options: Option[]): Branch[] {
  const branch = (label: string, shape: Shape, values: Option[]): Branch => {
    const fits = (value: unknown): boolean => values.some((option) => jsonKey(option.value) === jsonKey(value))
    return { label, field: { ...shape, nullable: false, fits } }
  }
  if (options.length > MOST_INLINE_OPTIONS)
    return [branch('From a list', { kind: 'choice', options, yesNo: false }, options)]
  return options.map((option) => ({
    ...branch(option.label, { kind: 'const', value: option.value }, [option]),
    description: option.description,
  }))
}

/**
 * The simplest control for some alternatives: a choice when all are fixed values, the one field when the only other
 * is null, and else a selector. The labelling of branches reads their properties, so it waits until it is asked for.
 */
export function unionShape(alternatives: Field[]): Shape & Partial<Field> {
  const fields = alternatives.flatMap((field) => (field.kind === 'union' ? field.members : field))
  spend(fields.length)
  const open = fields.filter((field) => !isFixed(field) && field.kind !== 'never')
  const fixed = distinct(fields.filter(isFixed).flatMap(optionsOf))
  const nullable = alternatives.some((field) => field.nullable) || fixed.some(({ value }) => value === null)
  const [only] = open

  if (!only) {
    const yesNo = fields.some((field) => field.kind === 'choice' && field.yesNo) && fixed.length === (nullable ? 3 : 2)
    return fixed.length > 0 ? { kind: 'choice', options: fixed, yesNo } : { kind: 'never' }
  }
  const options = fixed.filter(({ value }) => value !== null)
  if (open.length === 1 && options.length === 0) return { ...only, nullable }

  let branches: Branch[] | undefined
  const label = (): Branch[] => {
    const all = [...fixedBranches(options), ...openBranches(open)]
    const alike = repeated(all.map((branch) => branch.label))
    return all.map((each, index) => (alike.has(each.label) ? { ...each, label: `${each.label} (${index + 1})` } : each))
  }
  return { kind: 'union', nullable, members: fields, branches: () => (branches ??= label()) }
}
