import type { JsonObject, JsonSchema } from '@/lib/contract/common'
import { isJsonObject } from '@/lib/contract/json'
import { SCHEMA_PREFIX } from '@/lib/contract/openapi'

export type Schemas = Record<string, JsonSchema>

export interface Row {
  name: string
  required: boolean
  description: string | undefined
  schema: JsonSchema
}

const LIMIT_WORDS = {
  minimum: 'min',
  maximum: 'max',
  maxLength: 'max length',
  maxItems: 'max items',
  default: 'default',
}

const asObject = (schema: unknown): JsonObject => (isJsonObject(schema) ? schema : {})
const nameOf = ({ $ref }: JsonObject): string | undefined =>
  typeof $ref === 'string' ? $ref.slice(SCHEMA_PREFIX.length) : undefined
const branchesOf = ({ anyOf, oneOf }: JsonObject): unknown[] => [anyOf ?? oneOf ?? []].flat()

/** A schema's type in a few words, such as `string[]` or `"once" | "session"`. */
export function typeWords(schema: unknown): string {
  const node = asObject(schema)
  const values = 'const' in node ? [node.const] : node.enum
  if (Array.isArray(values)) return values.map((value) => JSON.stringify(value)).join(' | ')
  const branches = branchesOf(node)
  if (branches.length > 0) return [...new Set(branches.map(typeWords))].join(' | ')
  if (node.type !== 'array') return nameOf(node) ?? [node.format ?? node.type ?? 'any'].flat().join(' | ')
  const item = typeWords(node.items)
  return item.includes(' | ') ? `(${item})[]` : `${item}[]`
}

export function limitWords(schema: JsonSchema): string {
  const node = asObject(schema)
  return Object.entries(LIMIT_WORDS)
    .filter(([keyword]) => keyword in node && Math.abs(Number(node[keyword])) !== Number.MAX_SAFE_INTEGER)
    .map(([keyword, word]) => `${word} ${JSON.stringify(node[keyword])}`)
    .join(', ')
}

/** The fields of a schema, looking through references, lists and unions. */
export function rowsOf(schema: unknown, schemas: Schemas): Row[] {
  const node = asObject(schema)
  const name = nameOf(node)
  if (name !== undefined) return rowsOf(schemas[name], schemas)
  if (node.items) return rowsOf(node.items, schemas)
  const own = Object.entries(asObject(node.properties)).map(([field, value]) => ({
    name: field,
    required: Array.isArray(node.required) && node.required.includes(field),
    description: asObject(value).description as string | undefined,
    schema: value as JsonSchema,
  }))
  const all = [...own, ...branchesOf(node).flatMap((branch) => rowsOf(branch, schemas))]
  return all.filter((row, index) => all.findIndex((other) => other.name === row.name) === index)
}
