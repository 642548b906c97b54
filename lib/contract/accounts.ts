import { z } from 'zod'
import { DAY_SECONDS, pageOf, pageQuery, roleSchema, scopesSchema, timestampSchema } from './common.ts'
import { ADMINS, ANYONE, operation, PEOPLE } from './operation.ts'
import { emailSchema, personSchema, shortNameSchema } from './people.ts'

export const SIGN_IN_PATH = '/api/auth/sign-in/email'
export const SIGN_OUT_PATH = '/api/auth/sign-out'

export const signInMethodSchema = z.enum(['password', 'passkey', 'oidc', 'pairing'])
export type SignInMethod = z.infer<typeof signInMethodSchema>

export const PASSWORD_LENGTH = { min: 8, max: 256 } as const
const givenPasswordSchema = z
  .string()
  .min(1, 'Required.')
  .max(PASSWORD_LENGTH.max, `Use at most ${PASSWORD_LENGTH.max} characters.`)
const passwordSchema = z
  .string()
  .min(PASSWORD_LENGTH.min, `Use at least ${PASSWORD_LENGTH.min} characters.`)
  .max(PASSWORD_LENGTH.max, `Use at most ${PASSWORD_LENGTH.max} characters.`)

export const credentialsSchema = z.strictObject({ email: emailSchema, password: givenPasswordSchema })
export type Credentials = z.infer<typeof credentialsSchema>

export const newAccountSchema = z.strictObject({ name: shortNameSchema, email: emailSchema, password: passwordSchema })
export type NewAccount = z.infer<typeof newAccountSchema>

export const linkTokenSchema = z.string().trim().max(200).describe('The `token` in the link’s address.')
const linkKindSchema = z.enum(['setup', 'invitation', 'reset', 'pairing'])
export type LinkKind = z.infer<typeof linkKindSchema>

// A POST, so that the token is not in one more address that a proxy would log.
export const inspectLink = operation({
  method: 'POST',
  path: '/links/inspect',
  who: ANYONE,
  summary: 'Read what a set-up, invitation, reset or pairing link is for, without using it',
  body: z.strictObject({ kind: linkKindSchema, token: linkTokenSchema }),
  response: z.object({ email: z.string().nullable(), role: roleSchema.nullable(), invited_by: z.string().nullable() }),
})

export const completeSetup = operation({
  method: 'POST',
  path: '/setup',
  who: ANYONE,
  summary: 'Become the first admin with the set-up link',
  body: newAccountSchema.extend({ token: linkTokenSchema }),
  response: personSchema,
  status: 201,
})

export const invitationSchema = z.object({
  id: z.string(),
  email: z.string().nullable(),
  role: roleSchema,
  authority: scopesSchema,
  created_at: timestampSchema,
  expires_at: timestampSchema,
})
export type Invitation = z.infer<typeof invitationSchema>

export const createInvitation = operation({
  method: 'POST',
  path: '/invitations',
  who: ADMINS,
  summary: 'Make a link with which one person can join; it is shown once',
  body: z.strictObject({
    email: emailSchema.optional().describe('If given, only this address can join.'),
    role: roleSchema.default('member'),
    authority: scopesSchema
      .optional()
      .describe('By default the medium scopes, `filesystem.*` and `git.push`; none for an auditor.'),
    ttl_seconds: z
      .int()
      .min(1)
      .max(30 * DAY_SECONDS)
      .default(7 * DAY_SECONDS),
  }),
  response: invitationSchema.extend({ url: z.string() }),
  status: 201,
})

export const listInvitations = operation({
  method: 'GET',
  path: '/invitations',
  who: PEOPLE,
  summary: 'List the invitations that can still be used',
  query: z.object(pageQuery),
  response: pageOf(invitationSchema),
})

export const revokeInvitation = operation({
  method: 'POST',
  path: '/invitations/:id/revoke',
  who: ADMINS,
  summary: 'Revoke an invitation',
  response: invitationSchema,
})

export const acceptInvitation = operation({
  method: 'POST',
  path: '/invitations/accept',
  who: ANYONE,
  summary: 'Join with an invitation link',
  body: completeSetup.body,
  response: personSchema,
  status: 201,
})

export const resetPassword = operation({
  method: 'POST',
  path: '/password/reset',
  who: ANYONE,
  summary: 'Set a password with a reset link, which ends that person’s sign-ins, tokens and invitations',
  body: z.strictObject({ token: linkTokenSchema, password: passwordSchema }),
  response: personSchema,
})

export const changePassword = operation({
  method: 'POST',
  path: '/password/change',
  who: PEOPLE,
  summary: 'Change your password, which ends your other sign-ins, your tokens and your invitations',
  body: z.strictObject({ current_password: givenPasswordSchema, password: passwordSchema }),
  response: personSchema,
})

export const TOKEN_SECONDS = 90 * DAY_SECONDS
const tokenTtlSchema = z
  .int()
  .min(1)
  .max(3650 * DAY_SECONDS)
  .nullable()
  .default(TOKEN_SECONDS)
  .describe('How long the token lasts: by default 90 days, and with null until it is revoked.')

const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  hint: z.string().describe('Its last characters.'),
  created_at: timestampSchema,
  expires_at: timestampSchema.nullable(),
})
export type Token = z.infer<typeof tokenSchema>

const issuedTokenSchema = tokenSchema.extend({ token: z.string().describe('Shown once.') })
export type IssuedToken = z.infer<typeof issuedTokenSchema>

export const createToken = operation({
  method: 'POST',
  path: '/tokens',
  who: PEOPLE,
  summary: 'Make a personal token, which acts as you',
  body: z.strictObject({ name: shortNameSchema, ttl_seconds: tokenTtlSchema }),
  response: issuedTokenSchema,
  status: 201,
})

export const logIn = operation({
  method: 'POST',
  path: '/login',
  who: ANYONE,
  summary: 'Turn an email address and a password into a personal token',
  body: credentialsSchema.extend({
    name: shortNameSchema.default('beckon login').describe('The token’s name.'),
    ttl_seconds: tokenTtlSchema,
    previous_token: z
      .string()
      .max(200)
      .optional()
      .describe(
        'An earlier token of yours, even if expired. With it, other people’s wrong passwords do not hold you up.',
      ),
  }),
  response: issuedTokenSchema,
  status: 201,
})

export const listTokens = operation({
  method: 'GET',
  path: '/tokens',
  who: PEOPLE,
  summary: 'List your personal tokens',
  query: z.object(pageQuery),
  response: pageOf(tokenSchema),
})

export const revokeToken = operation({
  method: 'POST',
  path: '/tokens/:id/revoke',
  who: PEOPLE,
  summary: 'Revoke one of your personal tokens',
  response: tokenSchema,
})
