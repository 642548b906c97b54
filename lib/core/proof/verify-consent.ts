import { z } from 'zod'
import { type JsonObject, namedSchema } from '../../contract/common.ts'
import { isJsonObject, objectOf, repeatedName } from '../../contract/json.ts'
import type { Proof, ReceiptClaims } from '../../contract/receipts.ts'
import { canonicalJson, sha256 } from './digest.ts'
import { checkPasskeys, type PasskeySigner } from './passkey.ts'
import { type KeySet, open } from './signature.ts'
import { canonicalOrNull } from './trail-checker.ts'

/** A person's public passkeys, which the verifier got from them and not from the file that is being checked. */
export const pinSchema = z.object({
  person: namedSchema,
  passkeys: z.array(z.object({ public_key: z.string() })).min(1),
})
export type Pin = z.infer<typeof pinSchema>

export interface VerifiedConsent {
  ok: true
  kind: 'receipt' | 'proof'
  claims: ReceiptClaims
  shown_checked: boolean
  shown: JsonObject | null
  /** `pinned_as` is the name in the pin that has this key. */
  passkeys: (PasskeySigner & { pinned_as: string | null })[]
  proof?: Pick<Proof, 'iss' | 'made_at' | 'grant' | 'use_count' | 'uses'>
}

export type ConsentVerification = VerifiedConsent | { ok: false; kind: 'receipt' | 'proof'; problem: string }

/** By name too, since whoever holds the server could give a made-up person the name of a pinned one. */
function pinsFor(pins: readonly Pin[], person: Pin['person']): Pin[] {
  const byId = pins.filter((pin) => pin.person.id === person.id)
  return byId.length > 0 ? byId : pins.filter((pin) => pin.person.name === person.name)
}

/** The server can leave a signature out, so for a pinned person none is as bad as a wrong one. */
function pinProblem(
  { approvers }: ReceiptClaims,
  passkeys: VerifiedConsent['passkeys'],
  pins: readonly Pin[],
): string | null {
  const pinned = approvers.filter(({ person }) => pinsFor(pins, person).length > 0)
  if (pins.length > 0 && pinned.length === 0) return 'nobody whose key you pinned approved it'
  for (const { person, passkey } of pinned) {
    if (!passkey) return `you pinned the key of ${person.name}, and no passkey of theirs signed it`
    if (
      !passkeys.some(
        (each) => each.public_key === passkey.public_key && each.person.id === person.id && each.pinned_as !== null,
      )
    )
      return `the passkey that signed for ${person.name} is not one that you pinned`
  }
  return null
}

/** Verifies a receipt: its signatures, and that whatever the file repeats beside them is what was signed. */
export async function verifyReceipt(
  receipt: JsonObject,
  keys: KeySet,
  pins: readonly Pin[],
): Promise<ConsentVerification> {
  const refuse = (problem: string): ConsentVerification => ({ ok: false, kind: 'receipt', problem })
  const { claims, problem } = await open<ReceiptClaims>('receipt', String(receipt.jws), keys)
  if (!claims) return refuse(problem)
  const signed: JsonObject = { pushes: undefined, remotes: undefined, ...claims, agent_id: claims.agent.id }
  const changed = Object.keys(signed).find(
    (field) => field in receipt && canonicalOrNull(receipt[field]) !== canonicalJson(signed[field]),
  )
  if (changed) return refuse(`its field "${changed}" differs from what was signed, so it was edited`)
  const { shown = null } = receipt
  if (shown !== null && (!isJsonObject(shown) || sha256(canonicalOrNull(shown) ?? '') !== claims.shown_digest))
    return refuse('its field "shown" does not match the signed digest, so it was edited')

  const checked = await checkPasskeys(claims, shown ?? undefined)
  if (!checked.signers) return refuse(checked.problem)
  const passkeys = checked.signers.map((signer) => {
    const pin = pinsFor(pins, signer.person).find((each) =>
      each.passkeys.some((key) => key.public_key === signer.public_key),
    )
    return { ...signer, pinned_as: pin?.person.name ?? null }
  })
  const unpinned = pinProblem(claims, passkeys, pins)
  return unpinned
    ? refuse(unpinned)
    : { ok: true, kind: 'receipt', claims, shown_checked: shown !== null, shown, passkeys }
}

/** Verifies a proof: the signature over all of it, and then the receipt in it. `text` is the file that it was read from. */
export async function verifyProof(
  file: JsonObject,
  text: string,
  keys: KeySet,
  pins: readonly Pin[],
): Promise<ConsentVerification> {
  const refuse = (problem: string): ConsentVerification => ({ ok: false, kind: 'proof', problem })
  const { jws, ...content } = file
  const { claims, problem } = await open<{ digest: string }>('proof', String(jws), keys)
  if (!claims) return refuse(problem)
  if (sha256(canonicalOrNull(content) ?? '') !== claims.digest)
    return refuse('it is not what was signed, so it was edited')
  // Parsing keeps the last of two, and a person who reads the file may believe the first.
  const repeated = repeatedName(text)
  if (repeated !== undefined) return refuse(`it has the field "${repeated}" twice, so it was edited`)
  const { iss, made_at, grant, use_count, uses, receipt, shown } = content as Proof
  const verdict = await verifyReceipt({ ...objectOf(receipt), shown }, keys, pins)
  return verdict.ok
    ? { ...verdict, kind: 'proof', proof: { iss, made_at, grant, use_count, uses } }
    : refuse(verdict.problem)
}
