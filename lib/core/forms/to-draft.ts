import type { JsonObject } from '../../contract/common.ts'
import { isJsonNumber, isJsonObject, stringifyJson } from '../../contract/json.ts'
import { jsonKey, sameJson } from '../json-schema/json.ts'
import { spend, withinBudget } from './budget.ts'
import { isConsent } from './consent.ts'
import { JSON_FIELD } from './field-tree.ts'
import { momentDraft, readDate } from './moments.ts'
import type { Draft, Field, FieldOf, Option } from './types.ts'

export const UNSET: Draft = { kind: 'unset' }

const jsonDraft = (value: unknown): Draft => ({ kind: 'json', text: stringifyJson(value, null, 2) })

/** Set for a default, which agrees to nothing. The `tag` of its branch is no consent, even if it looks like one. */
type Preset = { tag?: string } | undefined

function keysAmong(options: Option[], values: unknown[]): string[] | undefined {
  spend(options.length / 8)
  const known = new Set(options.map(({ value }) => jsonKey(value)))
  const keys = values.map(jsonKey)
  return keys.every((key) => known.has(key)) ? keys : undefined
}

function arrayDraft(field: Field, values: unknown[], preset: Preset): Draft | undefined {
  if (field.kind === 'list') {
    const [prefix, item = JSON_FIELD] = [field.prefix(), field.item()]
    return {
      kind: 'list',
      rows: values.map((value, id) => ({ id, draft: draftOrJson(prefix[id] ?? item, value, preset && {}) })),
    }
  }
  if (field.kind !== 'multi-choice' && field.kind !== 'ranked') return undefined
  const picked = keysAmong(field.options, values)
  if (!picked || new Set(picked).size < picked.length) return undefined
  const isWhole = field.kind === 'multi-choice' || picked.length === Math.min(field.maxItems, field.options.length)
  return isWhole ? { kind: field.kind, picked } : undefined
}

/** The value's keys that conditions lead to, step by step, from the unconditional ones. */
function reachableKeys(field: FieldOf<'object'>, value: JsonObject): Set<string> {
  const keys = new Set(field.properties().map(({ key }) => key))
  for (let before = -1; before < keys.size; ) {
    before = keys.size
    const reached = Object.fromEntries(Object.entries(value).filter(([key]) => keys.has(key)))
    for (const { key } of field.properties(reached)) keys.add(key)
  }
  return keys
}

function objectDraft(field: FieldOf<'object'>, value: JsonObject, preset: Preset): Draft {
  const reachable = reachableKeys(field, value)
  const fields = new Map(field.properties(value).map((property) => [property.key, property.field]))
  spend(fields.size)
  const isNamed = (key: string): boolean => reachable.has(key) && fields.has(key)
  const keys = Object.keys(value)
  const extra = field.extra() ?? JSON_FIELD
  // An entry may lie outside the pattern that `extra` comes from, and then must not be held to it.
  const entryDraft = (entry: unknown): Draft =>
    extra.fits(entry) === false ? jsonDraft(entry) : draftOrJson(extra, entry, preset && {})
  return {
    kind: 'object',
    // A key that the value lacks is cleared, not untouched, or its default would be added to an unchanged value.
    named: [...new Set([...reachable, ...fields.keys()])].map((key) => [
      key,
      isNamed(key) && Object.hasOwn(value, key)
        ? draftOrJson(fields.get(key) ?? JSON_FIELD, value[key], preset && key !== preset.tag ? {} : undefined)
        : UNSET,
    ]),
    rows: keys.filter((key) => !isNamed(key)).map((key, id) => ({ id, key, draft: entryDraft(value[key]) })),
  }
}

function unionDraft(field: FieldOf<'union'>, value: unknown, preset: Preset): Draft | undefined {
  const branches = field.branches()
  const verdicts = branches.map((branch) => branch.field.fits(value))
  const sameTag = branches.findIndex(({ field, tag }) => {
    const tagField = field.kind === 'object' ? field.properties().find(({ key }) => key === tag)?.field : undefined
    return (
      tag !== undefined && isJsonObject(value) && tagField?.kind === 'const' && sameJson(tagField.value, value[tag])
    )
  })
  const branch = [verdicts.indexOf(true), verdicts.indexOf(undefined), sameTag].find((index) => index >= 0) ?? -1
  const chosen = branches[branch]
  return chosen && { kind: 'union', branch, draft: draftOrJson(chosen.field, value, preset && { tag: chosen.tag }) }
}

/** The draft that shows a value in a field's own control, or undefined when the control cannot hold it. */
export function controlDraft(field: Field, value: unknown, preset?: Preset): Draft | undefined {
  // More than reading it back will take, so that a value too large for the form is known here, while it is whole.
  spend(10)
  if (value === null && field.nullable) return { kind: 'null' }
  if (preset && value !== null && isConsent(field)) return UNSET
  switch (field.kind) {
    case 'text':
      return typeof value === 'string' ? { kind: 'text', text: value, secret: field.format === 'password' } : undefined
    case 'number':
      return isJsonNumber(value) ? { kind: 'number', text: String(value) } : undefined
    case 'date':
      return typeof value === 'string' && readDate(field.picker, value).value
        ? { kind: 'date', text: value }
        : undefined
    case 'moment':
      return typeof value === 'string' ? momentDraft(field, value) : undefined
    case 'const':
      return sameJson(field.value, value) ? { kind: 'choice', picked: jsonKey(value) } : undefined
    case 'choice':
      return keysAmong(field.options, [value]) && { kind: 'choice', picked: jsonKey(value) }
    case 'object':
      return isJsonObject(value) ? objectDraft(field, value, preset) : undefined
    case 'union':
      return unionDraft(field, value, preset)
    case 'json':
      return jsonDraft(value)
    default:
      return Array.isArray(value) ? arrayDraft(field, value, preset) : undefined
  }
}

function draftOrJson(field: Field, value: unknown, preset?: Preset): Draft {
  return controlDraft(field, value, preset) ?? jsonDraft(value)
}

/** A draft that reads back as exactly this value. A part that does not fit its field is kept as JSON, not dropped. */
export function toDraft(field: Field, value: unknown): Draft {
  return withinBudget(() => draftOrJson(field, value)) ?? jsonDraft(value)
}
