import { z } from 'zod'
import { jsonObjectSchema, namedSchema, pageOf, pageQuery, searchSchema, timestampSchema } from './common.ts'
import { pushSchema } from './facts.ts'
import { lastsSchema, remotesSchema, signerSchema, viaSchema } from './grants.ts'
import { AGENTS_AND_PEOPLE, operation } from './operation.ts'
import { passkeySignatureSchema } from './passkey-signature.ts'

/** The payload of a receipt's JWS. */
const receiptClaimsSchema = z.object({
  v: z.literal(1),
  id: z.string(),
  iss: z.string(),
  iat: z.int(),
  sub: z.string().describe('The id of the person whose approval settled it.'),
  decided_at: timestampSchema,
  approvers: z.array(
    signerSchema.extend({
      authority: z.array(z.string()).describe('As it stood at that moment.'),
      via: viaSchema.optional(),
      passkey: passkeySignatureSchema.optional().describe('Their own signature, which the server cannot make.'),
    }),
  ),
  agent: namedSchema,
  session: z.string().nullable(),
  request_id: z.string().nullable(),
  grant_id: z.string().nullable(),
  shown_digest: z.string(),
  action_digest: z.string().nullable(),
  pushes: z.array(pushSchema).optional().describe('What the approved action pushes. Subjects are left to `shown`.'),
  remotes: remotesSchema.optional(),
  scopes: z.array(z.string()),
  limits: z.object({ lasts: lastsSchema, expires_at: timestampSchema, max_uses: z.int().nullable() }).nullable(),
})
export type ReceiptClaims = z.infer<typeof receiptClaimsSchema>

export const callOutcomeSchema = z.enum(['ok', 'failed', 'interrupted'])
export type CallOutcome = z.infer<typeof callOutcomeSchema>

const useSchema = z.object({
  call_id: z.string(),
  tool: z.string(),
  summary: z.string(),
  scopes: z.array(z.string()),
  action_digest: z.string(),
  pushes: z.array(pushSchema).optional(),
  at: timestampSchema,
  outcome: callOutcomeSchema.nullable().describe('Null until the runner reports it.'),
  ok: z.boolean().nullable(),
  error: z.string().nullable(),
  finished_at: timestampSchema.nullable(),
})
export type Use = z.infer<typeof useSchema>

/** The signed claims, laid out beside the signature, and what became of the grant since. */
const receiptSchema = receiptClaimsSchema.extend({
  agent_id: z.string(),
  jws: z.string(),
  shown: jsonObjectSchema
    .nullable()
    .describe('What the person had before them, with credentials masked. Null once erased.'),
  use_count: z.int(),
  uses: z.array(useSchema).describe('The calls that consumed its grant, oldest first. They are not signed here.'),
  uses_cursor: z.string().nullable().describe('Set when there are more; it continues at `/grants/:id/uses`.'),
})
export type Receipt = z.infer<typeof receiptSchema>

export const commitSchema = z
  .string()
  .regex(/^[\da-f]{4,64}$/i, 'Must be a commit’s hash, or at least its first 4 characters.')
  .toLowerCase()

export const listReceipts = operation({
  method: 'GET',
  path: '/receipts',
  who: AGENTS_AND_PEOPLE,
  summary: 'List receipts, newest first',
  query: z.object({
    agent_id: z.string().optional(),
    person_id: z.string().optional().describe('Anyone who approved, first or second.'),
    request_id: z.string().optional(),
    q: searchSchema.optional(),
    commit: commitSchema.optional().describe('Those that allowed this commit, or under which it was pushed.'),
    ...pageQuery,
  }),
  response: pageOf(receiptSchema),
})

export const getReceipt = operation({
  method: 'GET',
  path: '/receipts/:id',
  who: AGENTS_AND_PEOPLE,
  summary: 'Read a receipt',
  response: receiptSchema,
})

const proofSchema = z.object({
  kind: z.literal('proof'),
  v: z.literal(1),
  iss: z.string(),
  made_at: timestampSchema,
  receipt: receiptClaimsSchema.extend({ jws: z.string() }),
  shown: receiptSchema.shape.shown,
  grant: z.object({ status: z.string(), until: timestampSchema }).nullable().describe('As it stood at `made_at`.'),
  use_count: z.int(),
  uses: z.array(useSchema).describe('The calls that used it, oldest first: all, or the first 1,000.'),
  jws: z.string().describe('Signs the digest of all the other fields.'),
})
export type Proof = z.infer<typeof proofSchema>

export const getProof = operation({
  method: 'GET',
  path: '/receipts/:id/proof',
  who: AGENTS_AND_PEOPLE,
  summary: 'One signed file with a receipt, what was shown, and the calls that used it',
  query: z.object({
    commit: commitSchema.optional().describe('If there are too many calls for one file, take those that pushed this.'),
  }),
  response: proofSchema,
})

export const listUses = operation({
  method: 'GET',
  path: '/grants/:id/uses',
  who: AGENTS_AND_PEOPLE,
  summary: 'List the calls that consumed a grant, oldest first',
  query: z.object(pageQuery),
  response: pageOf(useSchema),
})
