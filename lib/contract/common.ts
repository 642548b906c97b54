import { z } from 'zod'
import { isJsonObject } from './json.ts'

export const RISKS = ['none', 'low', 'medium', 'high'] as const
export const riskSchema = z.enum(RISKS)
export type Risk = z.infer<typeof riskSchema>
export const riskRank = (risk: Risk): number => RISKS.indexOf(risk)
export const maxRisk = (...risks: Risk[]): Risk => risks.reduce((a, b) => (riskRank(b) > riskRank(a) ? b : a), 'none')

/** From strictest to loosest. */
export const LEVELS = ['manual', 'semi_auto', 'summary', 'auto'] as const
export const levelSchema = z.enum(LEVELS)
export type Level = z.infer<typeof levelSchema>
export const levelRank = (level: Level): number => LEVELS.indexOf(level)
export const stricterLevel = (a: Level, b: Level): Level => (levelRank(a) <= levelRank(b) ? a : b)

export const roleSchema = z.enum(['admin', 'member', 'auditor'])
export type Role = z.infer<typeof roleSchema>

export const DAY_SECONDS = 86_400
export const DAY_MS = DAY_SECONDS * 1000
export const MINUTE_MS = 60_000
export const LIMITS = {
  bodyBytes: 1024 * 1024,
  bodyDepth: 100,
  numberDigits: 10_000,
  questionLength: 2000,
  options: 1000,
  waitSeconds: 120,
  grantSeconds: 365 * DAY_SECONDS,
} as const

export type JsonObject = Record<string, unknown>
export type JsonSchema = boolean | JsonObject

// Checked, never copied: zod's own record type would drop a key named `__proto__`.
export const jsonObjectSchema = z
  .unknown()
  .refine(isJsonObject, 'Must be a JSON object.')
  .meta({ type: 'object' }) as z.ZodType<JsonObject, JsonObject>
export const jsonSchemaSchema = z.union(
  [jsonObjectSchema, z.boolean()],
  'Must be a JSON Schema: an object or a boolean.',
)
export const jsonValueSchema = z.unknown().refine((value) => value !== undefined, 'Required.')

/** Text that holds more than white space. It is kept exactly as sent. */
export const textSchema = (max: number): z.ZodString => z.string().max(max).regex(/\S/, 'Must not be blank.')
export const nameSchema = textSchema(200)
/** Names that look alike are one session. */
export const sessionNameSchema = nameSchema.trim().normalize()
export const commentSchema = z.string().max(4000)
export const timestampSchema = z.iso.datetime({
  offset: true,
  error: 'Must be a date with a time and a zone, as in 2027-01-31T17:00:00Z.',
})
export const webUrlSchema = z.url({ protocol: /^https?$/, error: 'Must be an http or https address.' }).max(4096)
export const scopesSchema = z.array(textSchema(4096)).max(200)
export const namedSchema = z.object({ id: z.string(), name: z.string() })
export type Named = z.infer<typeof namedSchema>

export const NOT_A_CURSOR =
  'This is no cursor of this list in this order. Pass the next_cursor of the page before unchanged, or leave it out for the first page.'
export const pageQuery = {
  limit: z.coerce.number<number>().int().min(1).max(1000).default(50),
  cursor: z.string().max(500, NOT_A_CURSOR).optional().describe('The `next_cursor` of the page before.'),
}
export const waitQuery = z.object({
  wait: z.coerce
    .number<number>()
    .min(0)
    .default(0)
    .describe(`Seconds to wait for a person. A longer wait is cut to ${LIMITS.waitSeconds}.`),
})

export interface Page<T> {
  items: T[]
  next_cursor: string | null
}
export const pageOf = <T extends z.ZodType>(
  item: T,
): z.ZodObject<{ items: z.ZodArray<T>; next_cursor: z.ZodNullable<z.ZodString> }> =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() })

/** What stands in place of text that was erased. */
export const ERASED = '[erased]'

export const searchSchema = z
  .string()
  .max(200)
  .describe('Words to find, in any case: in commands, questions, branches, commits and notes.')
