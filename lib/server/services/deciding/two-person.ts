import { BeckonError } from '../../../contract/errors.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { FirstApproval, PasskeySignature } from '../../../contract/passkey-signature.ts'
import type { Approval, Approve } from '../../../contract/requests.ts'
import { type Approver, mustSign, newApprover, validApprover } from '../../../core/decisions/approvers.ts'
import type { Limits } from '../../../core/decisions/grant-terms.ts'
import { type Colleague, routeRequest } from '../../../core/decisions/routing.ts'
import { digest } from '../../../core/proof/digest.ts'
import { maskSecrets, maskTokens } from '../../../core/proof/mask.ts'
import { askedDigest, firstApprovalDigest, pushesDigest } from '../../../core/proof/passkey.ts'
import { authorityCovers } from '../../../core/scopes/scopes.ts'
import type { PersonActor } from '../actor.ts'
import { type Consent, signerOf } from '../grants/issue.ts'
import { particularsOf, signatureOf } from '../passkeys/sign.ts'
import { aboutRequest, approvalsOf, type RequestRow, routableOf } from '../records/request.ts'
import type { AgentTx } from '../transaction.ts'
import type { ApprovalPlan } from './approval-plan.ts'

type Proposed = Omit<Consent, 'approvers'>

interface Signing {
  row: RequestRow
  plan: ApprovalPlan
  input: Approve
  /** The rights under which the actor could approve. */
  own: Approver[]
  people: Colleague[]
  proposed: Proposed
}

/** Who approves what, with credentials masked as they will be in the receipt. */
function subjectOf(
  approver: Approver,
  { agent, session, requestId, actionDigest, pushes, shown }: Proposed,
): Omit<FirstApproval, 'at' | 'scopes' | 'lasts' | 'ttl_seconds' | 'max_uses'> {
  return {
    ...signerOf(approver),
    agent: { id: agent.id, name: agent.name },
    session: session?.name ?? null,
    request_id: requestId,
    action_digest: actionDigest,
    pushes_digest: pushesDigest(maskSecrets({ pushes }).pushes),
    asked_digest: askedDigest(maskSecrets(shown)),
  }
}

async function signFirst(
  tx: AgentTx,
  actor: PersonActor,
  approver: Approver,
  { plan, proposed }: Signing,
): Promise<PasskeySignature | undefined> {
  const { scopes, lasts, ttlSeconds, maxUses } = plan.limits
  const particulars = particularsOf(tx, actor, proposed.requestId)
  const terms = { scopes: scopes.map(maskTokens), lasts, ttl_seconds: ttlSeconds, max_uses: maxUses }
  const first_approval = { ...subjectOf(approver, proposed), ...terms, at: particulars.at }
  const signature = await signatureOf(tx, actor, { approver, highRisk: plan.highRisk }, particulars, () =>
    firstApprovalDigest(first_approval),
  )
  return signature && { ...signature, first_approval }
}

/** False if a passkey has since been required of them, or if what theirs signed would not match the receipt. */
function isSignedWell(approver: Approver, { passkey }: Approval, proposed: Proposed): boolean {
  const signed = passkey?.first_approval
  if (!signed) return !(proposed.highRisk && mustSign(approver))
  return digest({ ...signed, ...subjectOf(approver, proposed) }) === digest(signed)
}

/** Only what both approved is granted: the narrower scopes and the shorter time. */
function agreed(limits: Limits, first: Approval): Limits {
  const theirs = first.grant?.scopes ?? []
  const shared = [...limits.scopes, ...theirs].filter(
    (scope) => authorityCovers(theirs, scope) && authorityCovers(limits.scopes, scope),
  )
  const ttlSeconds = Math.min(limits.ttlSeconds, first.grant?.ttl_seconds ?? limits.ttlSeconds)
  return { ...limits, scopes: [...new Set(shared)].sort(), ttlSeconds }
}

/** An approval that names neither arguments nor a revision may have been meant for the action as it was asked. */
export function requireEditSeen(row: RequestRow, { args, revision }: Approve): void {
  const earlier = approvalsOf(row).at(-1)
  if (earlier?.args && args === undefined && revision === undefined)
    throw new BeckonError(
      'conflict',
      `${earlier.person.name} approved this with edited arguments. Look at it again, and approve it with its revision, or with those arguments.`,
    )
}

/** Adds one approval under a two-person rule. `approvers` stays null until two different people stand behind it. */
export async function collectApproval(
  tx: AgentTx,
  actor: PersonActor,
  signing: Signing,
): Promise<{ row: RequestRow; approvers: Approver[] | null; limits: Limits }> {
  const { row, plan, input, own, people, proposed } = signing
  const { limits, matter } = plan
  const args = plan.edited ? (plan.action?.args ?? null) : null
  const event = { actor, ...aboutRequest(row), scopes: plan.ask.scopes }

  const [earlier] = approvalsOf(row)
  const sameArgs = earlier !== undefined && digest(earlier.args) === digest(args)
  const firstApprover = earlier && sameArgs ? validApprover(earlier, people, matter, tx.now) : null
  const first = earlier && firstApprover && isSignedWell(firstApprover, earlier, proposed) ? earlier : undefined
  const reason = firstApprover ? 'unsigned' : sameArgs ? 'authority_lost' : 'edited'
  if (earlier && !first) tx.audit({ type: 'request.approvals_voided', ...event, data: { reason } })

  const approver = newApprover(own, first ? [first] : [])
  if (!approver)
    throw new BeckonError(
      'conflict',
      'Your approval already counts, in person or through a stand-in. Someone else must give the second.',
    )
  const grant = { lasts: limits.lasts, scopes: limits.scopes, ttl_seconds: limits.ttlSeconds }
  const given = { at: tx.now.toISOString(), args, grant, comment: input.comment ?? null, via: actor.via }
  const approval = { ...signerOf(approver), ...given }
  tx.audit({ type: 'request.approval_added', ...event, data: approval })
  tx.notify('request', row.id, row.agentId)

  // An edit may have brought the request under the rule, so it goes to everyone who could be the second.
  const routing = first ? {} : routeRequest({ ...routableOf(row), ...matter, approvalsRequired: 2 }, people, tx.now)
  const data = {
    approvals: stringifyJson(
      first ? [first, approval] : [{ ...approval, passkey: await signFirst(tx, actor, approver, signing) }],
    ),
    approvalsRequired: 2,
    approveOnTimeout: false,
    ...routing,
  }
  await tx.db.request.update({ where: { id: row.id }, data })
  return first && firstApprover
    ? {
        row: { ...row, ...data },
        approvers: [{ ...firstApprover, via: first.via, passkey: first.passkey }, approver],
        limits: agreed(limits, first),
      }
    : { row: { ...row, ...data }, approvers: null, limits }
}
