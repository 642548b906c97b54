import { CompactSign, calculateJwkThumbprint, exportJWK, generateKeyPair, type JWK } from 'jose'
import type { JsonObject } from '../contract/common.ts'
import { canonicalJson } from './digest.ts'

/** The name for Ed25519 that every JOSE library knows. */
export const ALGORITHM = 'EdDSA'

/** Each kind of statement has a `typ` of its own, so that one can never pass for another. */
export type Statement = 'receipt' | 'checkpoint' | 'end'
export const typeOf = (statement: Statement): string => `beckon-${statement}+jwt`

/** An Ed25519 pair, with the names that a JWK gives its parts. */
export interface SigningKey {
  kid: string
  x: string
  d: string
}

export const publicJwk = ({ kid, x }: Omit<SigningKey, 'd'>): JWK => ({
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
