// What a passkey signs, and how anyone checks that with no server.

import type { JsonObject, Named } from '../../contract/common.ts'
import { type FirstApproval, type PasskeySignature, passkeySignatureSchema } from '../../contract/passkey-signature.ts'
import type { ReceiptClaims } from '../../contract/receipts.ts'
import { withoutSubjects } from '../scopes/pushes.ts'
import { authorityCovers } from '../scopes/scopes.ts'
import { digest, sha256 } from './digest.ts'

/** Short enough to read out, and too long to match with another key. */
export const fingerprintOf = (publicKey: string): string =>
  sha256(publicKey)
    .slice(0, 32)
    .replace(/(.{4})(?!$)/g, '$1-')

/** The WebAuthn challenge, in base64url. */
export const challengeOf = ({ nonce, digests }: Pick<PasskeySignature, 'nonce' | 'digests'>): string =>
  Buffer.from(digest({ beckon: 'passkey', nonce, digests }), 'hex').toString('base64url')

/** The last approver signs every claim of the receipt, but for their own signature. */
export function receiptDigest(claims: ReceiptClaims): string {
  const last = claims.approvers.length - 1
  const approvers = claims.approvers.map((each, index) => (index === last ? { ...each, passkey: undefined } : each))
  return digest({ receipt: { ...claims, approvers } })
}

export const firstApprovalDigest = (approval: FirstApproval): string => digest({ first_approval: approval })

/** The part of what was shown that both of two people have before them. */
export const askedDigest = ({ question, action, approved_args }: JsonObject): string =>
  digest({ question, action, approved_args })

export const pushesDigest = (pushes: ReceiptClaims['pushes']): string => digest(withoutSubjects(pushes ?? []))

/** Whether the receipt is for what the first of two people approved, and grants no more. */
function keepsTo(first: FirstApproval, claims: ReceiptClaims, index: number, shown: JsonObject | undefined): boolean {
  const { person, on_behalf_of } = claims.approvers[index] ?? {}
  const { agent, session, request_id, action_digest, limits } = claims
  const same = { person, on_behalf_of, agent, session, request_id, action_digest, lasts: limits?.lasts }
  const decidedAt = Date.parse(claims.decided_at)
  return (
    digest({ ...first, ...same }) === digest(first) &&
    first.pushes_digest === pushesDigest(claims.pushes) &&
    (shown === undefined || first.asked_digest === askedDigest(shown)) &&
    claims.scopes.every((scope) => authorityCovers(first.scopes, scope)) &&
    (limits?.max_uses ?? Infinity) <= (first.max_uses ?? Infinity) &&
    Date.parse(first.at) <= decidedAt &&
    Date.parse(limits?.expires_at ?? '') <= decidedAt + first.ttl_seconds * 1000
  )
}

/** The authenticator's count of signatures, or null if it did not make this one with its user verified. */
export async function checkAssertion(signature: PasskeySignature, counter = 0): Promise<number | null> {
  // It is slow to load, and most programs never need it.
  const { verifyAuthenticationResponse } = await import('@simplewebauthn/server')
  const { public_key, origin, authenticator_data, client_data_json } = signature
  const id = 'passkey'
  try {
    const { verified, authenticationInfo } = await verifyAuthenticationResponse({
      response: {
        id,
        rawId: id,
        type: 'public-key',
        clientExtensionResults: {},
        response: {
          authenticatorData: authenticator_data,
          clientDataJSON: client_data_json,
          signature: signature.signature,
        },
      },
      credential: { id, publicKey: new Uint8Array(Buffer.from(public_key, 'base64url')), counter },
      expectedChallenge: challengeOf(signature),
      expectedOrigin: origin,
      expectedRPID: new URL(origin).hostname,
    })
    return verified ? authenticationInfo.newCounter : null
  } catch {
    return null
  }
}

export interface PasskeySigner {
  person: Named
  public_key: string
  fingerprint: string
  origin: string
  /** When they were asked for the touch. */
  at: string
  /** False for the first of two people, who signed the action and the most that it could grant. */
  whole_receipt: boolean
}

export type PasskeyCheck = { signers: PasskeySigner[]; problem?: never } | { signers?: never; problem: string }

/**
 * Checks each passkey signature in a receipt whose JWS has been verified. Approvers who made none are left out.
 * The keys come from the receipt, so only comparing them with pinned ones shows whose they are.
 */
export async function checkPasskeys(claims: ReceiptClaims, shown?: JsonObject): Promise<PasskeyCheck> {
  const signers: PasskeySigner[] = []
  for (const [index, { person, passkey: given }] of claims.approvers.entries()) {
    if (given === undefined) continue
    const passkey = passkeySignatureSchema.safeParse(given).data
    if (!passkey || (await checkAssertion(passkey)) === null)
      return { problem: `the passkey signature of ${person.name} is not valid, so it was edited or forged` }
    const { first_approval: first, digests, public_key, origin } = passkey
    const whole = index === claims.approvers.length - 1
    const fits = whole
      ? !first && digests.includes(receiptDigest(claims))
      : first && digests.includes(firstApprovalDigest(first)) && keepsTo(first, claims, index, shown)
    if (!fits)
      return {
        problem: `the passkey of ${person.name} signed another decision, so the receipt was edited, or the signature moved from another`,
      }
    const at = first?.at ?? claims.decided_at
    signers.push({ person, public_key, fingerprint: fingerprintOf(public_key), origin, at, whole_receipt: whole })
  }
  return { signers }
}
