import { z } from 'zod'
import { jsonObjectSchema, namedSchema, timestampSchema } from './common.ts'
import { ANYONE, operation, PEOPLE } from './operation.ts'
import { personSchema, shortNameSchema } from './people.ts'

/**
 * On any change. With one of `Signing`, a call that needs a passkey, or an approval of that risk, gets 403 with a
 * challenge. The same call is then sent again, with the assertion's JSON in this header.
 */
export const PASSKEY_HEADER = 'beckon-passkey'
export const signingSchema = z.enum(['required', 'high', 'all'])
/** What a browser wants to sign: only what it must, high-risk approvals too, or every approval. */
export type Signing = z.infer<typeof signingSchema>

const bytes = z.string().max(20_000)
const credentialSchema = z.object({ id: bytes, rawId: bytes, type: z.literal('public-key') })

export const assertionSchema = credentialSchema.extend({
  response: z.object({ clientDataJSON: bytes, authenticatorData: bytes, signature: bytes }),
})
export type Assertion = z.infer<typeof assertionSchema>

const attestationSchema = credentialSchema.extend({
  response: z.object({
    clientDataJSON: bytes,
    attestationObject: bytes,
    transports: z.array(z.string().max(40)).max(10).optional(),
  }),
})

const publicPasskeySchema = z.object({
  name: z.string(),
  host: z.string().describe('The one host name at which it works.'),
  public_key: z.string().describe('A COSE key, in base64url.'),
  fingerprint: z.string(),
})

const passkeySchema = publicPasskeySchema.extend({
  id: z.string(),
  created_at: timestampSchema,
  last_used_at: timestampSchema.nullable(),
})
export type Passkey = z.infer<typeof passkeySchema>

const passkeysSchema = z.object({
  items: z.array(passkeySchema),
  required: z.boolean().describe('Whether they require a passkey of themselves for high risk. The team may too.'),
})
export type Passkeys = z.infer<typeof passkeysSchema>

export const listPasskeys = operation({
  method: 'GET',
  path: '/people/:id/passkeys',
  who: PEOPLE,
  summary: 'List a person’s passkeys',
  response: passkeysSchema,
})

export const getPublicPasskeys = operation({
  method: 'GET',
  path: '/people/:id/passkeys/public',
  who: PEOPLE,
  summary: 'Read a person’s public keys, as a file for a verifier to pin',
  response: z.object({ person: namedSchema, passkeys: z.array(publicPasskeySchema) }),
})

const passkeyCodeSchema = z.object({ code: z.string().describe('Shown once.'), expires_at: timestampSchema })
export type PasskeyCode = z.infer<typeof passkeyCodeSchema>

export const createPasskeyCode = operation({
  method: 'POST',
  path: '/people/:id/passkeys/code',
  who: PEOPLE,
  summary: 'With your passkey, make a code with which you, or as an admin anyone, can add one',
  body: z.strictObject({ lost: z.boolean().default(false).describe('Also removes all of their passkeys, at once.') }),
  response: passkeyCodeSchema,
  status: 201,
})

export const beginPasskey = operation({
  method: 'POST',
  path: '/passkeys/options',
  who: PEOPLE,
  summary: 'Begin to add a passkey, which takes another of yours or a code, unless it is your first',
  body: z.strictObject({ code: z.string().max(100).optional() }),
  response: jsonObjectSchema.describe('WebAuthn’s creation options, as JSON.'),
})

export const addPasskey = operation({
  method: 'POST',
  path: '/passkeys',
  who: PEOPLE,
  summary: 'Add the passkey that was made with those options',
  body: z.strictObject({ name: shortNameSchema, credential: attestationSchema }),
  response: passkeySchema,
  status: 201,
})

export const removePasskey = operation({
  method: 'DELETE',
  path: '/passkeys/:id',
  who: PEOPLE,
  summary: 'Remove one of your passkeys, with any of them',
  response: passkeySchema,
})

export const requireOwnPasskey = operation({
  method: 'PUT',
  path: '/passkeys/requirement',
  who: PEOPLE,
  summary: 'With your passkey, start or stop requiring it for high risk',
  body: z.strictObject({ required: z.boolean() }),
  response: passkeysSchema,
})

export const beginPasskeySignIn = operation({
  method: 'POST',
  path: '/passkeys/sign-in/options',
  who: ANYONE,
  summary: 'Begin to sign in with a passkey',
  response: jsonObjectSchema.describe('WebAuthn’s request options, as JSON.'),
})

export const signInWithPasskey = operation({
  method: 'POST',
  path: '/passkeys/sign-in',
  who: ANYONE,
  summary: 'Sign a browser in with a passkey',
  body: z.strictObject({ credential: assertionSchema }),
  response: personSchema,
})
