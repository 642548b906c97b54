import { z } from 'zod'
import { jsonObjectSchema, namedSchema, timestampSchema } from './common.ts'
import { lastsSchema, signerSchema } from './grants.ts'

/** The payload of a receipt's JWS. */
export const receiptClaimsSchema = z.object({
  v: z.literal(1),
  id: z.string(),
  iss: z.string(),
  iat: z.int(),
  sub: z.string().describe('The id of the person whose approval settled it.'),
  decided_at: timestampSchema,
  approvers: z.array(signerSchema.extend({ authority: z.array(z.string()).describe('As it stood at that moment.') })),
  agent: namedSchema,
  session: z.string().nullable(),
  request_id: z.string().nullable(),
  grant_id: z.string().nullable(),
  shown_digest: z.string(),
  action_digest: z.string().nullable(),
  scopes: z.array(z.string()),
  limits: z.object({ lasts: lastsSchema, expires_at: timestampSchema, max_uses: z.int().nullable() }).nullable(),
})
export type ReceiptClaims = z.infer<typeof receiptClaimsSchema>

/** What the person had before them: the request's own fields and findings, or the terms of a grant in advance. */
export const shownSchema = jsonObjectSchema
