import type { JsonObject } from '../../contract/common.ts'
import { compareNumbers, isJsonNumber, isJsonObject, type JsonNumber, objectOf } from '../../contract/json.ts'
import { spend } from './budget.ts'
import type { Source } from './source.ts'
import type { Notes } from './types.ts'

/** The schemas that all apply to one value, with `$ref` and `allOf` laid flat. The outermost comes first. */
export type Parts = JsonObject[]

const NOTHING: JsonObject = { not: {} }

export const listAt = (part: JsonObject, keyword: string): unknown[] =>
  Array.isArray(part[keyword]) ? part[keyword] : []
export const objectAt = (part: JsonObject, keyword: string): JsonObject => objectOf(part[keyword])

export function flatten(source: Source, schemas: unknown[]): Parts {
  const parts = new Set<JsonObject>()
  const add = (schema: unknown): void => {
    spend(1)
    if (schema === false) parts.add(NOTHING)
    if (!isJsonObject(schema) || parts.has(schema)) return
    parts.add(schema)
    const ref = schema.$ref ?? schema.$dynamicRef
    if (typeof ref === 'string') add(source.resolve(ref))
    listAt(schema, 'allOf').forEach(add)
  }
  schemas.forEach(add)
  return [...parts]
}

export function allowsNothing(parts: Parts): boolean {
  return parts.some(({ not }) => not === true || (isJsonObject(not) && Object.keys(not).length === 0))
}

export const has = (parts: Parts, ...keywords: string[]): boolean =>
  parts.some((part) => keywords.some((keyword) => part[keyword] !== undefined))

export function textsAt(parts: Parts, keyword: string): string[] {
  return parts
    .map((part) => part[keyword])
    .filter((value): value is string => typeof value === 'string' && value !== '')
}

/** The tightest of the parts' limits. */
export function bound(parts: Parts, keyword: string): JsonNumber | undefined {
  const limits = parts.map((part) => part[keyword]).filter(isJsonNumber)
  return limits.sort(compareNumbers).at(/min/i.test(keyword) ? -1 : 0)
}

/** The same for a count. */
export function limit(parts: Parts, keyword: string): number | undefined {
  const tightest = bound(parts, keyword)
  return tightest && Number(tightest)
}

export const widgetOf = (parts: Parts): string | undefined => textsAt(parts, 'x-beckon-widget')[0]

export function notesOf(parts: Parts): Notes {
  const titles = textsAt(parts, 'title')
  // pydantic titles each definition with its class name, which would label two different fields alike.
  const defined = new Set(textsAt(parts, '$ref').map((ref) => ref.split('/').at(-1)))
  const isTypeName = (title: string): boolean => defined.has(title) && title !== parts[0]?.title
  return {
    title: titles.find((title) => !isTypeName(title)),
    typeName: titles.find(isTypeName),
    description: textsAt(parts, 'description')[0],
    placeholder: textsAt(parts, 'x-beckon-placeholder')[0],
    examples: parts.map((part) => part.examples).find(Array.isArray),
    default: parts.find((part) => part.default !== undefined)?.default,
  }
}

const IMPLIED_BY = {
  object: 'properties required additionalProperties patternProperties propertyNames dependentSchemas dependencies',
  array: 'items prefixItems minItems maxItems uniqueItems',
  string: 'minLength maxLength pattern format',
  number: 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf',
}

const covers = (types: unknown[], type: unknown): boolean =>
  types.includes(type) || (type === 'integer' && types.includes('number'))

/** The types that every part allows, or undefined when none names any. */
export function declaredTypes(parts: Parts): string[] | undefined {
  const lists = parts.filter(({ type }) => type !== undefined).map(({ type }) => [type].flat())
  if (lists.length === 0) return undefined
  const types = [...new Set(lists.flat())].filter((type) => lists.every((list) => covers(list, type))).map(String)
  return types.filter((type) => type !== 'integer' || !types.includes('number'))
}

/** Hand-written schemas often leave out a `type` that their other keywords make plain. */
export function impliedType(parts: Parts): string | undefined {
  return Object.entries(IMPLIED_BY).find(([, keywords]) => has(parts, ...keywords.split(' ')))?.[0]
}
