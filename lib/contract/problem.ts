import { z } from 'zod'
import { ERRORS, type ErrorCode } from './errors.ts'

const fieldErrorSchema = z.object({
  path: z.string().describe('The field, with dots: `value.db.host`.'),
  pointer: z.string().describe('The same as a JSON Pointer, which is exact when a name holds a dot.'),
  message: z.string(),
})
export type FieldError = z.infer<typeof fieldErrorSchema>

const passkeyChallengeSchema = z.object({
  options: z.record(z.string(), z.unknown()).describe('WebAuthn’s request options, as JSON.'),
  required: z.boolean().describe('False where the call would also go through unsigned.'),
})
export type PasskeyChallenge = z.infer<typeof passkeyChallengeSchema>

export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  code: z.enum(Object.keys(ERRORS) as ErrorCode[]),
  detail: z.string(),
  errors: z.array(fieldErrorSchema).optional(),
  passkey: passkeyChallengeSchema.optional().describe('For a call with the header `beckon-passkey`.'),
})
export type Problem = z.infer<typeof problemSchema>
