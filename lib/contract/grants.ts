import { z } from 'zod'
import {
  LIMITS,
  namedSchema,
  pageOf,
  pageQuery,
  scopesSchema,
  sessionNameSchema,
  textSchema,
  timestampSchema,
} from './common.ts'
import { AGENTS_AND_PEOPLE, MEMBERS, operation } from './operation.ts'

export const lastsSchema = z.enum(['once', 'session', 'standing'])
export type Lasts = z.infer<typeof lastsSchema>

export const grantTermsSchema = z.strictObject({
  lasts: lastsSchema,
  scopes: scopesSchema.min(1).optional(),
  ttl_seconds: z.int().min(1).max(LIMITS.grantSeconds).optional().describe('Counted from the approval.'),
  max_uses: z.int().min(1).max(1_000_000_000).optional(),
})
export type GrantTerms = z.infer<typeof grantTermsSchema>

export const viaSchema = z
  .enum(['browser', 'phone', 'token', 'slack'])
  .describe('The way that a person’s act came in. Older records do not say.')
export type Via = z.infer<typeof viaSchema>

export const signerSchema = z.object({
  person: namedSchema,
  on_behalf_of: namedSchema.nullable().describe('The person who is away, when a stand-in signed.'),
})
export type Signer = z.infer<typeof signerSchema>

export const grantEndReasonSchema = z.enum(['revoked', 'session_ended', 'authority_lost'])
export type GrantEndReason = z.infer<typeof grantEndReasonSchema>
const grantStatusSchema = z.enum(['active', 'used_up', 'expired', ...grantEndReasonSchema.options])
export type GrantStatus = z.infer<typeof grantStatusSchema>

export const remotesSchema = z
  .record(textSchema(4096), textSchema(4096))
  .describe('The address that each git remote must have, by its name, for the grant to cover a push there.')
export type Remotes = z.infer<typeof remotesSchema>

export const grantSchema = z.object({
  id: z.string(),
  agent_id: z.string(),
  agent: namedSchema,
  session: z.string().nullable(),
  scopes: z.array(z.string()),
  lasts: lastsSchema,
  status: grantStatusSchema,
  action_digest: z.string().nullable().describe('The approved action. A `once` grant admits no other.'),
  remotes: remotesSchema.optional(),
  uses: z.int(),
  max_uses: z.int().nullable(),
  granted_by: z.array(signerSchema).describe('Empty when a timeout approved.'),
  request_id: z.string().nullable(),
  receipt_id: z.string().nullable(),
  created_at: timestampSchema,
  expires_at: timestampSchema,
  ended_at: timestampSchema.nullable(),
  exceptions: z.array(z.string()).optional().describe('What an active grant seems to cover and does not, if anything.'),
  suspended: z.boolean().optional().describe('True while all that it covers needs two people.'),
})
export type Grant = z.infer<typeof grantSchema>

const newGrantSchema = grantTermsSchema.extend({
  agent_id: z.string(),
  scopes: scopesSchema.min(1),
  session: sessionNameSchema.optional(),
  remotes: remotesSchema.optional(),
})
export type NewGrant = z.infer<typeof newGrantSchema>

export const createGrant = operation({
  method: 'POST',
  path: '/grants',
  who: MEMBERS,
  summary: 'Grant in advance',
  query: z.object({
    join: z
      .enum(['true', 'false'])
      .optional()
      .describe('Return the identical grant that you gave in the last minute, if it is in force.'),
  }),
  body: newGrantSchema,
  response: grantSchema,
  status: 201,
})

export const listGrants = operation({
  method: 'GET',
  path: '/grants',
  who: AGENTS_AND_PEOPLE,
  summary: 'List grants, newest first',
  query: z.object({
    agent_id: z.string().optional(),
    session: z.string().optional(),
    status: z.enum(['active', 'ended']).optional(),
    ...pageQuery,
  }),
  response: pageOf(grantSchema),
})

export const getGrant = operation({
  method: 'GET',
  path: '/grants/:id',
  who: AGENTS_AND_PEOPLE,
  summary: 'Read a grant',
  response: grantSchema,
})

export const shortenGrant = operation({
  method: 'POST',
  path: '/grants/:id/shorten',
  who: MEMBERS,
  summary: 'End a grant sooner, or allow it fewer uses',
  body: grantTermsSchema.pick({ max_uses: true }).extend({
    ttl_seconds: grantTermsSchema.shape.ttl_seconds.describe('Counted from now.'),
  }),
  response: grantSchema,
})

export const revokeGrant = operation({
  method: 'POST',
  path: '/grants/:id/revoke',
  who: MEMBERS,
  summary: 'Revoke a grant; it takes effect at the next call',
  response: grantSchema,
})

export const revokeGrants = operation({
  method: 'POST',
  path: '/grants/revoke-all',
  who: MEMBERS,
  summary: 'Revoke all grants of one agent, or of every agent',
  body: z.strictObject({ agent_id: z.string().optional() }),
  response: z.object({ revoked: z.int() }),
})
