import type { JsonSchema } from '../../contract/common.ts'
import { isJsonNumber, isJsonObject } from '../../contract/json.ts'
import { fromPointer } from '../json-schema/json.ts'

type Option = string | { value?: unknown; label?: string | null; description?: string | null }

type Question = {
  options?: readonly Option[] | null
  schema?: JsonSchema | null
  external_url?: string | null
  findings?: { unfit_defaults?: string[] }
}

function optionSchema(option: Option): JsonSchema {
  if (typeof option === 'string') return { const: option }
  const { value, label, description } = option
  return { const: value, ...(label && { title: label }), ...(description && { description }) }
}

function withoutDefault(part: unknown, [step, ...rest]: string[]): unknown {
  if (Array.isArray(part)) return part.with(Number(step), withoutDefault(part[Number(step)], rest))
  if (!isJsonObject(part)) return part
  return step === undefined ? { ...part, default: undefined } : { ...part, [step]: withoutDefault(part[step], rest) }
}

/** The one JSON Schema that a question's answer must fit, for the server's check and the form alike. */
export function answerSchema({ options, schema, external_url, findings }: Question): JsonSchema {
  if (schema !== undefined && schema !== null)
    return (findings?.unfit_defaults ?? []).map(fromPointer).reduce(withoutDefault, schema) as JsonSchema
  if (options?.length) return { anyOf: options.map(optionSchema) }
  const text = { type: 'string', minLength: 1, 'x-beckon-widget': 'textarea' }
  // The form has only to confirm. A client that sends a note instead is understood too.
  return external_url ? { anyOf: [{ const: true }, text], 'x-beckon-widget': 'confirm' } : text
}

/** What the values of a list have in common, or no shape at all when they differ. */
function itemSchema(items: unknown[]): JsonSchema {
  const schemas = [...new Set(items.map((item) => JSON.stringify(schemaFromValue(item))))]
  return schemas.length === 1 ? JSON.parse(schemas[0] ?? '{}') : {}
}

/** A schema for editing a value that came without one: each part keeps its JSON type, and keys may be added or removed. */
export function schemaFromValue(value: unknown): JsonSchema {
  if (Array.isArray(value)) return { type: 'array', items: itemSchema(value) }
  if (isJsonObject(value)) {
    const properties = Object.entries(value).map(([key, child]) => [key, schemaFromValue(child)])
    return { type: 'object', properties: Object.fromEntries(properties), additionalProperties: true }
  }
  return value === null ? {} : { type: isJsonNumber(value) ? 'number' : typeof value }
}
