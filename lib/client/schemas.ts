import { z } from 'zod'
import type { JsonSchema } from '../contract/common.ts'
import { invalid, invalidField } from '../contract/errors.ts'
import { ExactNumber, isWhole } from '../contract/json.ts'
import { mapJson } from '../core/proof/map-json.ts'

/** A zod 4 schema, or plain JSON Schema. */
export type Schema = z.core.$ZodType | JsonSchema

const isZod = (schema: Schema | undefined): schema is z.core.$ZodType => typeof schema === 'object' && '_zod' in schema

/** `field` names the schema in an error. A form is drawn from the schema's input side, before any transform. */
export function toJsonSchema(schema: Schema, field: string): JsonSchema {
  if (!isZod(schema)) {
    if (typeof schema === 'boolean' || typeof schema.parse !== 'function') return schema
    throw invalidField(field, 'This is not a zod 4 schema. Import z from "zod/v4", or pass JSON Schema.')
  }
  try {
    return z.toJSONSchema(schema, { io: 'input' })
  } catch (error) {
    throw invalidField(field, `${(error as Error).message}. Use a JSON type, such as z.iso.date() for a date.`)
  }
}

/** `z.number()` asks for a double, which is near enough for a fraction. For an id it is another id. */
const roundFraction = (part: unknown): unknown =>
  part instanceof ExactNumber && !isWhole(part) ? Number(part.text) : part

/** Applies what JSON Schema cannot carry to the server: a zod schema's defaults, refinements and transforms. */
export async function parseAnswer(schema: Schema | undefined, value: unknown): Promise<unknown> {
  if (!isZod(schema)) return value
  const parsed = await z.safeParseAsync(schema, value)
  if (parsed.success) return parsed.data
  const rounded = await z.safeParseAsync(schema, mapJson(value, roundFraction))
  if (rounded.success) return rounded.data
  throw invalid(parsed.error.issues, 'value')
}
