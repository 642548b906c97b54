// A decision is run twice: once to learn its digest, and rolled back, and again with the passkey's signature over that.

import { BeckonError } from '../../../contract/errors.ts'
import type { PasskeySignature } from '../../../contract/passkey-signature.ts'
import { type Approver, mustSign } from '../../../core/decisions/approvers.ts'
import { describePasskeyNeeded } from '../../../core/wording/card-words.ts'
import { newId } from '../../ids.ts'
import type { ActorOrSystem, Draft, PersonActor } from '../actor.ts'
import type { Tx } from '../transaction.ts'
import { PasskeyNeeded } from './require.ts'

export type Particulars = Omit<Draft, 'digest'>

const draftOf = (actor: ActorOrSystem, requestId: string | null): Draft | undefined =>
  actor.type === 'person' ? actor.passkey?.touch?.drafts.find((draft) => draft.requestId === requestId) : undefined

/** The time and ids of a decision, which must be the same in both runs. */
export const particularsOf = (tx: Tx, actor: ActorOrSystem, requestId: string | null): Particulars =>
  draftOf(actor, requestId) ?? { requestId, at: tx.now.toISOString(), receiptId: newId('rcp'), grantId: newId('grt') }

async function wantsToSign(tx: Tx, { id, passkey }: PersonActor, highRisk: boolean): Promise<boolean> {
  if (passkey?.signing !== 'all' && !(passkey?.signing === 'high' && highRisk)) return false
  return (await tx.db.passkey.count({ where: { personId: id, host: new URL(passkey.origin).hostname } })) > 0
}

/** The actor's signature of a decision. It throws if they must or want to give one, and have not yet. */
export async function signatureOf(
  tx: Tx,
  actor: PersonActor,
  { approver, highRisk }: { approver: Approver; highRisk: boolean },
  particulars: Particulars,
  digest: () => string,
): Promise<PasskeySignature | undefined> {
  const { requestId } = particulars
  const signed = draftOf(actor, requestId)
  if (!signed) {
    const required = highRisk && mustSign(approver)
    if (!required && !(await wantsToSign(tx, actor, highRisk))) return undefined
    const page = `${tx.ctx.publicUrl}/${requestId ? `requests/${requestId}` : 'grants'}`
    throw new PasskeyNeeded(describePasskeyNeeded(page), required, [{ ...particulars, digest: digest() }])
  }
  if (signed.digest !== digest())
    throw new BeckonError('conflict', 'This changed while you were signing it. Look at it again, then decide.')
  return actor.passkey?.touch?.signature
}
