// The library's own keywords know only doubles.
import type { Keyword } from 'json-schema-library'
import { compareNumbers, decimalOf, isJsonNumber, type JsonNumber } from '../../contract/json.ts'
import { isOfType } from './json.ts'

function isMultiple(value: JsonNumber, step: JsonNumber): boolean {
  const [a, b] = [decimalOf(value), decimalOf(step)]
  if (a.digits === '0') return true
  // More zeros than this add no factor that the step could need.
  const zeros = Math.min(a.power - b.power, 4 * b.digits.length)
  return zeros >= 0 && BigInt(a.digits + '0'.repeat(zeros)) % BigInt(b.digits) === 0n
}

/** Whether a value keeps to each kind of limit. */
export const KEEPS = {
  minimum: (value, limit) => compareNumbers(value, limit) >= 0,
  maximum: (value, limit) => compareNumbers(value, limit) <= 0,
  exclusiveMinimum: (value, limit) => compareNumbers(value, limit) > 0,
  exclusiveMaximum: (value, limit) => compareNumbers(value, limit) < 0,
  multipleOf: isMultiple,
} satisfies Record<string, (value: JsonNumber, limit: JsonNumber) => boolean>

function limitKeyword(name: keyof typeof KEEPS): Partial<Keyword> {
  const code = `${name.replace(/[A-Z]/, '-$&').toLowerCase()}-error`
  return {
    parse: () => undefined,
    addValidate: ({ schema }) => isJsonNumber(schema[name]),
    validate: ({ node, data, pointer }) =>
      !isJsonNumber(data) || KEEPS[name](data, node.schema[name])
        ? undefined
        : node.createError(code, { pointer, schema: node.schema, value: data }, ''),
  }
}

export const NUMBER_KEYWORDS: Record<string, Partial<Keyword>> = {
  ...Object.fromEntries(Object.keys(KEEPS).map((name) => [name, limitKeyword(name as keyof typeof KEEPS)])),
  type: {
    validate: ({ node, data, pointer }) =>
      data === undefined || isOfType(data, [node.schema.type].flat())
        ? undefined
        : node.createError('type-error', { pointer, schema: node.schema, value: data, expected: node.schema.type }, ''),
  },
}
