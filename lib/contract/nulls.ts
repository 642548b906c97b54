import { z } from 'zod'
import { isJsonObject } from './json.ts'

type Schema = z.core.$ZodType

const accepts = (schema: Schema, value: unknown): boolean => z.safeParse(schema, value).success

/**
 * `input` without each `null` that stands for an optional field left out, as Python's `None` does. A field that takes
 * `null` keeps it, and so does all that the schema does not look into, such as `args`.
 */
export function withoutOptionalNulls(schema: Schema, input: unknown): unknown {
  if (schema instanceof z.ZodPipe) return withoutOptionalNulls(schema.in, input)
  if (schema instanceof z.ZodArray)
    return Array.isArray(input) ? input.map((item) => withoutOptionalNulls(schema.element, item)) : input
  if (schema instanceof z.ZodUnion) {
    const readings = schema.options.map((option) => withoutOptionalNulls(option, input))
    // Where none fits, the reading that dropped most keeps its nulls out of the error.
    const size = (reading: unknown): number => (isJsonObject(reading) ? Object.keys(reading).length : 0)
    return readings.find((reading) => accepts(schema, reading)) ?? readings.toSorted((a, b) => size(a) - size(b))[0]
  }
  if (schema instanceof z.ZodObject && isJsonObject(input))
    return Object.fromEntries(
      Object.entries(input).flatMap(([name, value]) => {
        const field: Schema | undefined = Object.hasOwn(schema.shape, name) ? schema.shape[name] : undefined
        if (!field) return [[name, value]]
        if (value !== null) return [[name, withoutOptionalNulls(field, value)]]
        return accepts(field, undefined) && !accepts(field, null) ? [] : [[name, value]]
      }),
    )
  const wraps = [z.ZodOptional, z.ZodNullable, z.ZodDefault, z.ZodPrefault].some((kind) => schema instanceof kind)
  return wraps ? withoutOptionalNulls((schema as z.ZodOptional).unwrap(), input) : input
}
