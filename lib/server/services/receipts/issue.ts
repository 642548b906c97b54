import type { JsonObject } from '../../../contract/common.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { ReceiptClaims } from '../../../contract/receipts.ts'
import { digest } from '../../../core/proof/digest.ts'
import { maskSecrets, maskTokens } from '../../../core/proof/mask.ts'
import { sign } from '../../../core/proof/signature.ts'
import { newId } from '../../ids.ts'
import { currentKey } from '../keys/current.ts'
import type { Tx } from '../transaction.ts'

export type Consent = Omit<ReceiptClaims, 'v' | 'id' | 'iss' | 'iat' | 'decided_at' | 'shown_digest'>

/** Signs and stores the record of one consent. */
export async function issueReceipt(tx: Tx, consent: Consent, shown: JsonObject): Promise<{ id: string; jws: string }> {
  const id = newId('rcp')
  // A receipt can never be deleted, so it keeps no credentials. `action_digest` binds the original.
  const kept = maskSecrets(shown)
  const claims: ReceiptClaims = {
    ...consent,
    scopes: consent.scopes.map(maskTokens),
    v: 1,
    id,
    iss: tx.ctx.publicUrl,
    iat: Math.floor(tx.now.getTime() / 1000),
    decided_at: tx.now.toISOString(),
    shown_digest: digest(kept),
  }
  const jws = await sign('receipt', claims, await currentKey(tx.db, tx.now))
  const { agent, sub: personId, request_id: requestId, grant_id: grantId } = consent
  const data = {
    id,
    agentId: agent.id,
    personId,
    requestId,
    grantId,
    jws,
    shown: stringifyJson(kept),
    createdAt: tx.now,
  }
  await tx.db.receipt.createMany({ data })
  return { id, jws }
}
