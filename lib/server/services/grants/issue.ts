import type { JsonObject, Named } from '../../../contract/common.ts'
import type { Push } from '../../../contract/facts.ts'
import type { Grant, Remotes, Signer } from '../../../contract/grants.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { ReceiptClaims } from '../../../contract/receipts.ts'
import type { Result } from '../../../contract/requests.ts'
import { type Approver, mustSign } from '../../../core/decisions/approvers.ts'
import type { Limits } from '../../../core/decisions/grant-terms.ts'
import { digest, pushDigestOf } from '../../../core/proof/digest.ts'
import { maskSecrets, maskTokens } from '../../../core/proof/mask.ts'
import { receiptDigest } from '../../../core/proof/passkey.ts'
import { sign } from '../../../core/proof/signature.ts'
import { withoutSubjects } from '../../../core/scopes/pushes.ts'
import type { ActorOrSystem } from '../actor.ts'
import { type Particulars, particularsOf, signatureOf } from '../passkeys/sign.ts'
import { GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import type { RequestRow } from '../records/request.ts'
import { currentKey } from '../signing-keys.ts'
import type { AgentTx } from '../transaction.ts'

/** One act of consent: who gave it, to whom, and what they had before them. */
export interface Consent {
  agent: Named
  session: { id: string; name: string } | null
  requestId: string | null
  actionDigest: string | null
  /** What the action pushes. */
  pushes?: Push[] | undefined
  remotes?: Remotes | undefined
  /** Empty when a timeout approved, which leaves no receipt. */
  approvers: Approver[]
  highRisk: boolean
  shown: JsonObject
}

/** The part of a consent that comes from the request which it answers. */
export function partiesOf(row: RequestRow): Pick<Consent, 'agent' | 'session' | 'requestId'> {
  const { id, agent, sessionId, sessionName } = row
  return { agent, session: sessionId && sessionName ? { id: sessionId, name: sessionName } : null, requestId: id }
}

const named = ({ id, name }: Named): Named => ({ id, name })

export const signerOf = ({ person, onBehalfOf }: Approver): Signer => ({
  person: named(person),
  on_behalf_of: onBehalfOf && named(onBehalfOf),
})

type Granted = Pick<Grant, 'id' | 'scopes' | 'lasts' | 'expires_at' | 'max_uses'>

/** Signs and stores the receipt of a consent, with the grant that it gave, if any. */
export async function signConsent(
  tx: AgentTx,
  actor: ActorOrSystem,
  { agent, session, requestId, actionDigest, pushes, remotes, approvers, highRisk, shown }: Consent,
  grant: Granted | null,
  particulars: Particulars = particularsOf(tx, actor, requestId),
): Promise<{ receipt: Result['consent_receipt']; signedByIds: string[] }> {
  const approver = approvers.at(-1)
  if (!approver || actor.type !== 'person') return { receipt: null, signedByIds: [] }
  const personId = approver.person.id
  const { receiptId: id, at } = particulars
  // A receipt can never be deleted, so it keeps no credentials. `action_digest` binds the original.
  const kept = maskSecrets(shown)
  const claims: ReceiptClaims = {
    sub: personId,
    approvers: approvers.map((approver) => ({
      ...signerOf(approver),
      authority: approver.onBehalfOf?.standInScopes ?? approver.person.authority,
      via: approver.via,
      passkey: approver.passkey,
    })),
    agent: named(agent),
    session: session?.name ?? null,
    request_id: requestId,
    grant_id: grant?.id ?? null,
    action_digest: actionDigest,
    ...maskSecrets({ pushes: pushes && withoutSubjects(pushes), remotes }),
    scopes: grant?.scopes.map(maskTokens) ?? [],
    limits: grant && { lasts: grant.lasts, expires_at: grant.expires_at, max_uses: grant.max_uses },
    v: 1,
    id,
    iss: tx.ctx.publicUrl,
    iat: Math.floor(Date.parse(at) / 1000),
    decided_at: at,
    shown_digest: digest(kept),
  }
  const passkey = await signatureOf(tx, actor, { approver, highRisk }, particulars, () => receiptDigest(claims))
  claims.approvers = claims.approvers.map((each) => (each.person.id === personId ? { ...each, passkey } : each))
  const jws = await sign('receipt', claims, await currentKey(tx.db, tx.now))
  const about = { agentId: agent.id, personId, requestId, grantId: claims.grant_id }
  await tx.db.receipt.createMany({ data: { id, ...about, jws, shown: stringifyJson(kept), createdAt: tx.now } })
  return { receipt: { id, jws }, signedByIds: claims.approvers.flatMap((each) => (each.passkey ? each.person.id : [])) }
}

/** Writes a grant and its receipt. The clock starts with the decision, and a stand-in's grant ends when their turn does. */
export async function issueGrant(
  tx: AgentTx,
  actor: ActorOrSystem,
  consent: Consent,
  { lasts, scopes, ttlSeconds, maxUses }: Limits,
): Promise<{ grant: Grant; receipt: Result['consent_receipt'] }> {
  const turnsEnd = consent.approvers.flatMap(({ onBehalfOf }) => onBehalfOf?.awayUntil?.getTime() ?? [])
  const particulars = particularsOf(tx, actor, consent.requestId)
  const expiresAt = new Date(Math.min(Date.parse(particulars.at) + ttlSeconds * 1000, ...turnsEnd))
  const id = particulars.grantId
  const limits = { lasts, expires_at: expiresAt.toISOString(), max_uses: maxUses }
  const { receipt, signedByIds } = await signConsent(tx, actor, consent, { id, scopes, ...limits }, particulars)
  const lacksPasskey = consent.approvers.some((each) => mustSign(each) && !signedByIds.includes(each.person.id))
  const { agent, requestId, actionDigest } = consent
  // A standing grant outlives the session that asked for it.
  const session = lasts === 'standing' && requestId ? null : consent.session
  const row = await tx.db.grant.create({
    data: {
      ...{ id, agentId: agent.id, sessionId: session?.id, requestId, receiptId: receipt?.id, actionDigest },
      ...{ signers: consent.approvers.map(signerOf), scopes, lasts, maxUses, createdAt: tx.now, expiresAt },
      ...{ remotes: consent.remotes, pushDigest: pushDigestOf(consent.pushes), signedByIds, lacksPasskey },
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
