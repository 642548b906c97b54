import {
  CompactSign,
  type CompactVerifyGetKey,
  calculateJwkThumbprint,
  compactVerify,
  errors,
  exportJWK,
  generateKeyPair,
  type JWK,
} from 'jose'
import type { JsonObject } from '../../contract/common.ts'
import { parseJson } from '../../contract/json.ts'
import type { PublicJwk } from '../../contract/keys.ts'
import { canonicalJson } from './digest.ts'

/** The name for Ed25519 that every JOSE library knows. */
const ALGORITHM = 'EdDSA'

/** Each kind of statement has a `typ` of its own, so that one can never pass for another. */
export type Statement = 'receipt' | 'proof' | 'checkpoint' | 'end'
const typeOf = (statement: Statement): string => `beckon-${statement}+jwt`

/** An Ed25519 pair, with the names that a JWK gives its parts. */
export interface SigningKey {
  kid: string
  x: string
  d: string
}

export const publicJwk = ({ kid, x }: Omit<SigningKey, 'd'>): PublicJwk => ({
  kty: 'OKP',
  crv: 'Ed25519',
  x,
  kid,
  alg: ALGORITHM,
  use: 'sig',
})

export async function generateSigningKey(): Promise<SigningKey> {
  const { privateKey } = await generateKeyPair(ALGORITHM, { extractable: true })
  const jwk = await exportJWK(privateKey)
  return { kid: await calculateJwkThumbprint(jwk), x: jwk.x as string, d: jwk.d as string }
}

/** jose imports a JWK once for each object that it is given, so the last one is kept. */
let lastUsed: JWK | undefined

export function sign(statement: Statement, claims: JsonObject, key: SigningKey): Promise<string> {
  if (lastUsed?.kid !== key.kid) lastUsed = { ...publicJwk(key), d: key.d }
  return new CompactSign(new TextEncoder().encode(canonicalJson(claims)))
    .setProtectedHeader({ alg: ALGORITHM, kid: key.kid, typ: typeOf(statement) })
    .sign(lastUsed)
}

/** Public keys, as jose's `createLocalJWKSet` gives them. */
export type KeySet = CompactVerifyGetKey

export type Opened<Claims> = { claims: Claims; problem?: never } | { claims?: never; problem: string }

const BAD_SIGNATURE = 'its signature does not match, so it was edited'

/** The claims of a signed statement, or why they cannot be trusted. */
export async function open<Claims>(statement: Statement, jws: string, keys: KeySet): Promise<Opened<Claims>> {
  // The last character has spare bits, which decoders ignore: without this, some edits would go unseen.
  const signature = jws.slice(jws.lastIndexOf('.') + 1)
  if (Buffer.from(signature, 'base64url').toString('base64url') !== signature) return { problem: BAD_SIGNATURE }
  try {
    const { payload, protectedHeader } = await compactVerify(jws, keys, { algorithms: [ALGORITHM] })
    if (protectedHeader.typ !== typeOf(statement)) return { problem: 'its signature was made for something else' }
    return { claims: parseJson(new TextDecoder().decode(payload)) }
  } catch (error) {
    if (error instanceof errors.JWKSNoMatchingKey)
      return {
        problem:
          'the key that signed it is not among the given keys: it is forged, or they are not this Beckon’s current ones',
      }
    return { problem: BAD_SIGNATURE }
  }
}
