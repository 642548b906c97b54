import type { JsonError } from 'json-schema-library'
import { isJsonObject } from '../../contract/json.ts'
import type { Path, Problem } from './json.ts'
import { say } from './wording.ts'

const LIMITS = {
  'minimum-error': 'minimum',
  'maximum-error': 'maximum',
  'exclusive-minimum-error': 'exclusiveMinimum',
  'exclusive-maximum-error': 'exclusiveMaximum',
  'multiple-of-error': 'multipleOf',
  'min-length-error': 'minLength',
  'min-length-one-error': 'minLength',
  'max-length-error': 'maxLength',
  'min-items-error': 'minItems',
  'min-items-one-error': 'minItems',
  'max-items-error': 'maxItems',
  'min-properties-error': 'minProperties',
  'max-properties-error': 'maxProperties',
} as const

function messageOf({ code, data, message }: JsonError): string {
  const { schema } = data
  if (Object.hasOwn(LIMITS, String(code))) {
    const keyword = LIMITS[code as keyof typeof LIMITS]
    return say[keyword](schema[keyword])
  }
  switch (code) {
    case 'plain':
      return message
    case 'required-property-error':
      return say.required
    case 'missing-dependency-error':
      return data.missingProperty === undefined ? 'One of these fields is not allowed here.' : say.required
    case 'type-error':
      return say.type([data.expected].flat().map(String))
    case 'const-error':
      return say.values([data.expected])
    case 'enum-error':
      return say.values(data.values as unknown[])
    case 'format-error':
      return say.format(schema.format)
    case 'pattern-error':
      return schema.pattern === '\\S' ? say.blank : say.pattern(schema.pattern)
    case 'not-error':
      return schema.not?.const === false ? say.needsYes : say.forbidden
    case 'unique-items-error':
      return say.repeated
    case 'invalid-property-name-error':
      return `This name is not allowed. ${data.validationError ? messageOf(data.validationError as JsonError) : ''}`.trim()
    case 'contains-error':
    case 'contains-any-error':
    case 'contains-min-error':
      return 'Too few items are of the kind that this list must contain.'
    case 'contains-max-error':
      return 'Too many items are of the kind that this list limits.'
    default:
      return say.forbidden
  }
}

/** The library joins keys with `/` and escapes nothing, so only the value can tell `a/b` from `a` then `b`. */
function locate(value: unknown, steps: string[]): Path | undefined {
  if (steps.length === 0) return []
  if (!isJsonObject(value) && !Array.isArray(value)) return undefined
  for (let taken = 1; taken <= steps.length; taken++) {
    const key = steps.slice(0, taken).join('/')
    const rest = Object.hasOwn(value, key) && locate(Reflect.get(value, key), steps.slice(taken))
    if (rest) return [Array.isArray(value) ? Number(key) : key, ...rest]
  }
}

function pathOf({ code, data }: JsonError, value: unknown): Path {
  const steps = data.pointer.split('/').slice(1)
  const path = locate(value, steps) ?? steps
  if (code === 'required-property-error') return [...path, String(data.key)]
  if (data.missingProperty !== undefined) return [...path, String(data.missingProperty)]
  if (code === 'invalid-property-name-error' && typeof data.property === 'string') return [...path, data.property]
  return path
}

export const MOST_PROBLEMS = 50

/** The library's errors as plain sentences, one for each place in the value. */
export function explain(errors: JsonError[], value: unknown): Problem[] {
  const byPlace = new Map<string, Problem>()
  for (const error of errors) {
    const path = pathOf(error, value)
    const place = JSON.stringify(path)
    // A wrong type is the cause of the other faults at its place, and a format reads better than its pattern.
    const isCause = error.code === 'type-error' || error.code === 'format-error'
    if (isCause || !byPlace.has(place)) byPlace.set(place, { path, message: messageOf(error) })
    if (byPlace.size === MOST_PROBLEMS) break
  }
  return [...byPlace.values()]
}
