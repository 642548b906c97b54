import { z } from 'zod'
import { ADMINS, ANYONE, operation } from './operation.ts'

/** A browser goes here, with `next` or an `invitation`'s token, to sign in through the provider. */
export const OIDC_START_PATH = '/api/auth/sign-in/oidc'
export const OIDC_CALLBACK_PATH = '/api/auth/callback/oidc'

/** Why a sign-in through the provider failed. Only the key travels in the address, so a link cannot put words on the page. */
export const OIDC_REFUSALS = {
  uninvited: 'Your email address has no account here, and no open invitation. Ask an admin to invite that address.',
  unverified: 'Your provider has not verified your email address. Verify it there, and sign in again.',
  deactivated: 'This account is deactivated. Ask an admin to reactivate it.',
  unconfirmed: 'Beckon was restored from a backup, and this account is stopped until an admin confirms it.',
  other_address: 'This invitation is for another email address than the one that your provider gave.',
  declined: 'The sign-in was cancelled, or your provider does not let you use Beckon.',
  expired: 'This sign-in took too long, or began in another browser. Try again.',
  failed: 'Signing in through your provider failed. Try again. If it goes on, the log of this Beckon says why.',
} as const
export type OidcRefusal = keyof typeof OIDC_REFUSALS

const signInMethodsSchema = z.object({
  passwords: z.boolean(),
  provider: z
    .object({ host: z.string(), url: z.string().describe('Where a browser starts to sign in.') })
    .nullable()
    .describe('The OIDC provider, if the server has one.'),
})
export type SignInMethods = z.infer<typeof signInMethodsSchema>

export const getSignInMethods = operation({
  method: 'GET',
  path: '/team/sign-in',
  who: ANYONE,
  summary: 'Read how people sign in',
  response: signInMethodsSchema,
})

export const setPasswords = operation({
  method: 'PATCH',
  path: '/team/sign-in',
  who: ADMINS,
  summary: 'Turn passwords on, or off from a browser that signed in through the provider',
  body: z.strictObject({ passwords: z.boolean() }),
  response: signInMethodsSchema,
})
