import { z } from 'zod'
import { namedSchema, timestampSchema } from './common.ts'
import { lastsSchema, signerSchema } from './grants.ts'

/** What the first of two people signs, since there is no receipt yet. */
const firstApprovalSchema = signerSchema.extend({
  at: timestampSchema,
  agent: namedSchema,
  session: z.string().nullable(),
  request_id: z.string().nullable(),
  action_digest: z.string().nullable(),
  pushes_digest: z.string(),
  asked_digest: z.string().describe('Of the question and the action, as they were shown.'),
  scopes: z.array(z.string()),
  lasts: lastsSchema,
  ttl_seconds: z.int(),
  max_uses: z.int().nullable(),
})
export type FirstApproval = z.infer<typeof firstApprovalSchema>

/** A WebAuthn assertion, with all that it takes to check it. Bytes are in base64url. */
export const passkeySignatureSchema = z.object({
  public_key: z.string().describe('A COSE key.'),
  origin: z.string().describe('Of the page on which it was signed.'),
  nonce: z.string(),
  digests: z.array(z.string()).describe('One for each decision that the touch signed; several for a batch.'),
  first_approval: firstApprovalSchema.optional().describe('What was signed, if not the whole receipt.'),
  authenticator_data: z.string(),
  client_data_json: z.string(),
  signature: z.string(),
})
export type PasskeySignature = z.infer<typeof passkeySignatureSchema>
