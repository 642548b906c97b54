import type { JsonObject } from '../../../contract/common.ts'
import { invalidField } from '../../../contract/errors.ts'
import type { Approve, BeckonRequest } from '../../../contract/requests.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import { actionDigest } from '../../../core/proof/digest.ts'
import { bareApproval, type Form } from '../../../core/skills/form.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { followRules } from '../asking/follow.ts'
import { loadColleagues, requireApprover } from '../colleagues.ts'
import { type Consent, issueGrant, partiesOf, signConsent } from '../grants/issue.ts'
import { restoreLevel } from '../levels/set.ts'
import { closeSummary } from '../levels/summary.ts'
import { approvalsOf, bodyOf, findingsOf, findRequest, type RequestRow, routableOf } from '../records/request.ts'
import { requireAnswer } from '../requests/check.ts'
import { presentOne } from '../requests/present.ts'
import { requireRevision } from '../requests/revision.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { checkEdit, planApproval } from './approval-plan.ts'
import { closeCovered } from './covered.ts'
import {
  blockingTimeout,
  digestDecision,
  isAboutLevel,
  repeatOrConflict,
  requireAuthorityRequest,
  requireAwaited,
  type Sender,
  settleOrConflict,
} from './decide.ts'
import { collectApproval, requireEditSeen } from './two-person.ts'

/** The filled form. Approving a skill's confirmation without one is the yes that its form asks for. */
function formValue(row: RequestRow, { value }: Approve): unknown {
  const { schema } = bodyOf(row)
  return value === undefined && row.kind === 'confirmation' && schema ? bareApproval(schema as Form) : value
}

async function checkForm(row: RequestRow, value: unknown): Promise<void> {
  const body = bodyOf(row)
  const hasForm = body.schema !== undefined || body.options !== undefined
  if (!hasForm && value !== undefined) throw invalidField('value', 'This request has no form to fill.')
  if (value !== undefined) await requireAnswer(row, value)
}

/** What the card had on it, and what the person added. */
function shown(row: RequestRow, added: JsonObject): JsonObject {
  const { scopes, risk } = row
  return { ...bodyOf(row), agent: row.agent.name, scopes, risk_level: risk, findings: findingsOf(row), ...added }
}

export async function approveRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  input: Approve,
  sender?: Sender,
): Promise<BeckonRequest> {
  requireMember(actor)
  const { revision, ...approve } = input
  // Apply any change of the rules first, so that the revision is compared with an up-to-date request.
  if (revision !== undefined) await followRules(ctx, id)
  const digest = digestDecision(actor, { approve })
  return blockingTimeout(ctx, actor, id, async () => {
    const seen = await findRequest(ctx.sql, actor, id)
    requireAuthorityRequest(seen)
    if (!isOpen(seen, ctx.now())) return repeatOrConflict(ctx, actor, id, digest)
    requireRevision(seen, revision)
    // These can be slow, so they come before the lock.
    await checkEdit(seen, input.args)
    await checkForm(seen, formValue(seen, input))

    const approved = await withAgentLock(ctx, seen.agentId, async (tx) => {
      const row = await findRequest(tx.sql, actor, id)
      if (!isOpen(row, tx.now)) return null
      requireRevision(row, revision)
      const decided = await (isAboutLevel(row) ? approveLevel : approveWithGrant)(tx, actor, row, input, digest)
      await requireAwaited(ctx, sender)
      return decided
    })
    return approved ? presentOne(ctx, actor, approved) : repeatOrConflict(ctx, actor, id, digest)
  })
}

/** The request stays pending after the first of two approvals. */
async function approveWithGrant(
  tx: AgentTx,
  actor: PersonActor,
  row: RequestRow,
  input: Approve,
  digest: string,
): Promise<RequestRow> {
  const plan = await planApproval(tx, actor, row, input)
  const people = await loadColleagues(tx.sql)
  const own = requireApprover(actor, people, plan.matter, tx.now)
  requireEditSeen(row, input)
  const { action, edited } = plan
  const asked = { scopes: plan.ask.scopes, risk_level: plan.ask.risk, approved_args: edited ? action?.args : undefined }
  const proposed = {
    ...partiesOf(row),
    actionDigest: action ? actionDigest(action) : null,
    pushes: plan.ask.situation?.call.pushes,
    remotes: plan.remotes,
    highRisk: plan.highRisk,
    shown: shown(row, asked),
  }
  const signed = plan.ask.twoPerson
    ? await collectApproval(tx, actor, { row, plan, input, own, people, proposed })
    : { row, approvers: [own[0]], limits: plan.limits }
  if (!signed.approvers) return signed.row

  const { comment } = input
  const value = formValue(row, input)
  const first_comment = signed.approvers.length > 1 ? (approvalsOf(signed.row)[0]?.comment ?? undefined) : undefined
  const consent: Consent = {
    ...proposed,
    approvers: signed.approvers,
    shown: { ...proposed.shown, value, comment, first_comment },
  }
  const { grant, receipt } = await issueGrant(tx, actor, consent, signed.limits)
  const given = { value, args: action?.args, edited, comment, grants: [grant], receipt }
  const settled = await settleOrConflict(tx, actor, row, { status: 'approved', ...given }, digest)
  await closeCovered(tx, grant.id, row)
  return { ...settled, approvals: signed.row.approvals }
}

async function approveLevel(
  tx: AgentTx,
  actor: PersonActor,
  row: RequestRow,
  input: Approve,
  digest: string,
): Promise<RequestRow> {
  if (input.grant && (input.grant.lasts !== 'once' || input.grant.scopes))
    throw invalidField(
      'grant',
      'This request is about the agent’s level and grants nothing. Approve it without a grant.',
    )
  const [approver] = requireApprover(actor, await loadColleagues(tx.sql), routableOf(row), tx.now)
  const { comment } = input
  const consent = { ...partiesOf(row), actionDigest: null, approvers: [approver], highRisk: false }
  const { receipt } = await signConsent(tx, actor, { ...consent, shown: shown(row, { comment }) }, null)
  const settled = await settleOrConflict(tx, actor, row, { status: 'approved', comment, receipt }, digest)
  await (row.kind === 'summary' ? closeSummary : restoreLevel)(tx, actor, settled)
  return settled
}
