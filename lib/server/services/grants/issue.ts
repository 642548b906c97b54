import type { JsonObject, Named } from '../../../contract/common.ts'
import type { Grant, Signer } from '../../../contract/grants.ts'
import type { Result } from '../../../contract/requests.ts'
import type { Approver } from '../../../core/decisions/approvers.ts'
import type { Limits } from '../../../core/decisions/grant-terms.ts'
import { newId } from '../../ids.ts'
import type { ActorOrSystem } from '../actor.ts'
import { issueReceipt } from '../receipts/issue.ts'
import { GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import type { AgentTx } from '../transaction.ts'

/** One act of consent: who gave it, to whom, and what they had before them. */
export interface Consent {
  agent: Named
  session: { id: string; name: string } | null
  requestId: string | null
  actionDigest: string | null
  /** Empty when a timeout approved, which leaves no receipt. */
  approvers: Approver[]
  shown: JsonObject
}

const named = ({ id, name }: Named): Named => ({ id, name })

export const signerOf = ({ person, onBehalfOf }: Approver): Signer => ({
  person: named(person),
  on_behalf_of: onBehalfOf && named(onBehalfOf),
})

type Granted = Pick<Grant, 'id' | 'scopes' | 'lasts' | 'expires_at' | 'max_uses'>

/** Signs a consent, with the grant that it gave, if any. */
export async function signConsent(
  tx: AgentTx,
  consent: Consent,
  grant: Granted | null,
): Promise<Result['consent_receipt']> {
  const last = consent.approvers.at(-1)
  if (!last) return null
  const claims = {
    sub: last.person.id,
    approvers: consent.approvers.map((approver) => ({
      ...signerOf(approver),
      authority: approver.onBehalfOf?.standInScopes ?? approver.person.authority,
    })),
    agent: named(consent.agent),
    session: consent.session?.name ?? null,
    request_id: consent.requestId,
    grant_id: grant?.id ?? null,
    action_digest: consent.actionDigest,
    scopes: grant?.scopes ?? [],
    limits: grant && { lasts: grant.lasts, expires_at: grant.expires_at, max_uses: grant.max_uses },
  }
  return issueReceipt(tx, claims, consent.shown)
}

/** Writes a grant and its receipt. The clock starts now, and a stand-in's grant ends when their turn does. */
export async function issueGrant(
  tx: AgentTx,
  actor: ActorOrSystem,
  consent: Consent,
  { lasts, scopes, ttlSeconds, maxUses }: Limits,
): Promise<{ grant: Grant; receipt: Result['consent_receipt'] }> {
  const turnsEnd = consent.approvers.flatMap(({ onBehalfOf }) => onBehalfOf?.awayUntil?.getTime() ?? [])
  const expiresAt = new Date(Math.min(tx.now.getTime() + ttlSeconds * 1000, ...turnsEnd))
  const id = newId('grt')
  const limits = { lasts, expires_at: expiresAt.toISOString(), max_uses: maxUses }
  const receipt = await signConsent(tx, consent, { id, scopes, ...limits })
  const { agent, requestId, actionDigest } = consent
  // A standing grant outlives the session that asked for it.
  const session = lasts === 'standing' && requestId ? null : consent.session
  const row = await tx.db.grant.create({
    data: {
      ...{ id, agentId: agent.id, sessionId: session?.id, requestId, receiptId: receipt?.id, actionDigest },
      ...{ signers: consent.approvers.map(signerOf), scopes, lasts, maxUses, createdAt: tx.now, expiresAt },
    },
    include: GRANT_DETAILS,
  })
  const grant = presentGrant(row, tx.now)
  const { receipt_id, action_digest, granted_by } = grant
  const data = { grant_id: id, receipt_id, ...limits, action_digest, granted_by }
  tx.audit({ type: 'grant.created', actor, agentId: agent.id, session: session?.name, requestId, scopes, data })
  tx.notify('grant', grant.id, agent.id)
  return { grant, receipt }
}
