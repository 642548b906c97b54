import { z } from 'zod'
import { pageOf, pageQuery, timestampSchema } from './common.ts'
import { ADMINS, operation, PEOPLE } from './operation.ts'

export const JWKS_PATH = '/.well-known/jwks.json'

export interface PublicJwk {
  kty: 'OKP'
  crv: 'Ed25519'
  x: string
  kid: string
  alg: string
  use: 'sig'
}

const keySchema = z.object({
  kid: z.string().describe('Its RFC 7638 thumbprint.'),
  current: z.boolean().describe('Whether it signs. The others only verify.'),
  created_at: timestampSchema,
})
export type Key = z.infer<typeof keySchema>

export const listKeys = operation({
  method: 'GET',
  path: '/keys',
  who: PEOPLE,
  summary: 'List signing keys, newest first',
  query: z.object(pageQuery),
  response: pageOf(keySchema),
})

export const rotateKey = operation({
  method: 'POST',
  path: '/keys/rotate',
  who: ADMINS,
  summary: 'Sign with a new key from now on; what the old ones signed still verifies',
  response: keySchema,
})
