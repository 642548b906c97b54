import type { JsonObject } from '../../contract/common.ts'
import type { SuppliedOptions } from '../../contract/interactions.ts'
import { type Block, flagSchema, type SkillField } from '../../contract/skills.ts'
import { sourceOf, triggerOf, typeOf } from './block.ts'

/** The JSON Schema of a block's answer. */
export type Form = {
  type: 'object'
  properties: Record<string, JsonObject>
  required: string[]
  additionalProperties: false
}

const FILLED = { type: 'string', minLength: 1, pattern: '\\S' }

function optionsOf(field: SkillField, supplied: SuppliedOptions): string[] {
  if (Array.isArray(field.options)) return [...new Set(field.options)]
  const given = Object.hasOwn(supplied, field.id) ? supplied[field.id] : undefined
  return [...new Set(given?.length ? given : sourceOf(field)?.fallback)]
}

function confirmShape({ required, default: given }: SkillField, authorises: boolean): JsonObject {
  // Consent is never ticked in advance: so it has no default.
  if (required && authorises) return { type: 'boolean', not: { const: false } }
  return { type: 'boolean', default: flagSchema.safeParse(given).data }
}

/** With no options at all, the person types the values. */
function choiceShape(field: SkillField, options: string[]): JsonObject {
  const typed = options.length === 0
  const items = typed ? FILLED : { type: 'string', enum: options }
  // Dynamic options may turn out not to hold the default.
  const preset = [...new Set([field.default ?? []].flat().map(String))].filter(
    (each) => typed || options.includes(each),
  )
  if (typeOf(field) === 'single-select') return { ...items, default: preset[0] }
  const list = { type: 'array', items, uniqueItems: true, minItems: field.required ? 1 : 0 }
  if (typeOf(field) === 'ranked' && !typed) {
    const order = preset.length > 0 ? [...new Set([...preset, ...options])] : undefined
    return { ...list, minItems: options.length, maxItems: options.length, default: order, 'x-beckon-widget': 'ranked' }
  }
  return { ...list, default: preset.length > 0 ? preset : undefined }
}

function shapeOf(field: SkillField, authorises: boolean, supplied: SuppliedOptions): JsonObject {
  const type = typeOf(field)
  if (type === 'confirm') return confirmShape(field, authorises)
  if (type !== 'text' && type !== 'textarea') return choiceShape(field, optionsOf(field, supplied))
  const widget = type === 'textarea' ? type : undefined
  return { ...(field.required ? FILLED : { type: 'string' }), default: field.default, 'x-beckon-widget': widget }
}

export function formOf(block: Block, supplied: SuppliedOptions = {}): Form {
  const authorises = triggerOf(block) === 'on-confirmation'
  const property = (field: SkillField): JsonObject => {
    const words = { title: field.label, description: field.hint, 'x-beckon-placeholder': field.placeholder }
    const keywords = Object.entries({ ...words, ...shapeOf(field, authorises, supplied) })
    return Object.fromEntries(keywords.filter(([, value]) => value !== undefined))
  }
  return {
    type: 'object',
    properties: Object.fromEntries(block.fields.map((field) => [field.id, property(field)])),
    required: block.fields.filter(({ required }) => required).map(({ id }) => id),
    additionalProperties: false,
  }
}

/** What an approval that sends no form stands for: a yes to each required confirmation, and the defaults. */
export function bareApproval({ properties }: Form): JsonObject {
  const values = Object.entries(properties).map(([id, property]) => [id, property.not ? true : property.default])
  return Object.fromEntries(values.filter(([, value]) => value !== undefined))
}
