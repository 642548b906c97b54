import type { JsonObject } from '../../../contract/common.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Approve, BeckonRequest } from '../../../contract/requests.ts'
import { actionDigest } from '../../../core/proof/digest.ts'
import { bareApproval, type Form } from '../../../core/skills/form.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { followRules } from '../asking/follow.ts'
import { loadColleagues, requireMandates } from '../colleagues.ts'
import { type Consent, issueGrant, signConsent } from '../grants/issue.ts'
import { restoreLevel } from '../levels/set.ts'
import { closeSummary } from '../levels/summary.ts'
import { approvalsOf, bodyOf, findingsOf, type RequestRow, routableOf } from '../records/request.ts'
import { requireAnswer } from '../requests/check.ts'
import type { Tx } from '../transaction.ts'
import { checkEdit, planApproval } from './approval-plan.ts'
import { closeCovered } from './covered.ts'
import { type Conclude, decideRequest } from './decide.ts'
import type { Sender } from './sender.ts'
import { collectApproval, requireEditSeen } from './two-person.ts'

export function requireAuthorityRequest(row: RequestRow): void {
  if (row.dimension !== 'authority')
    throw new BeckonError('invalid', 'This request is a question, which grants nothing. Answer or decline it.')
}

/** Whether Beckon raised it about the agent's level. Approving such a request grants nothing. */
export const isAboutLevel = ({ kind }: RequestRow): boolean => kind === 'summary' || kind === 'restore'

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

const partiesOf = ({
  id,
  agent,
  sessionId,
  sessionName,
}: RequestRow): Pick<Consent, 'agent' | 'session' | 'requestId'> => ({
  agent,
  session: sessionId && sessionName ? { id: sessionId, name: sessionName } : null,
  requestId: id,
})

export async function approveRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  input: Approve,
  sender?: Sender,
): Promise<BeckonRequest> {
  requireMember(actor)
  const { revision, ...approve } = input
  // What the person saw is held against the rules as they are now, even if the card has yet to follow them.
  if (revision !== undefined) await followRules(ctx, id)
  return decideRequest(ctx, actor, id, {
    decision: { approve },
    revision,
    sender,
    check: requireAuthorityRequest,
    prepare: async (row) => {
      await checkEdit(row, input.args)
      await checkForm(row, formValue(row, input))
    },
    apply: (tx, row, conclude) => (isAboutLevel(row) ? acknowledge : authorise)(tx, actor, row, input, conclude),
  })
}

async function authorise(
  tx: Tx,
  actor: PersonActor,
  row: RequestRow,
  input: Approve,
  conclude: Conclude,
): Promise<RequestRow> {
  const plan = await planApproval(tx, row, input)
  const people = await loadColleagues(tx.sql)
  const own = requireMandates(actor, people, plan.matter, tx.now)
  requireEditSeen(row, input)
  const signed = plan.ask.twoPerson
    ? await collectApproval(tx, actor, { row, plan, input, own, people })
    : { row, mandates: [own[0]], limits: plan.limits }
  if (!signed.mandates) return signed.row

  const { action, edited } = plan
  const { comment } = input
  const value = formValue(row, input)
  const consent: Consent = {
    ...partiesOf(row),
    actionDigest: action ? actionDigest(action) : null,
    mandates: signed.mandates,
    shown: shown(row, {
      scopes: plan.ask.scopes,
      risk_level: plan.ask.risk,
      approved_args: edited ? action?.args : undefined,
      value,
      comment,
      first_comment: signed.mandates.length > 1 ? (approvalsOf(signed.row)[0]?.comment ?? undefined) : undefined,
    }),
  }
  const { grant, receipt } = await issueGrant(tx, actor, consent, signed.limits)
  const given = { value, args: action?.args, edited, comment, grants: [grant], receipt }
  const settled = await conclude({ status: 'approved', source: 'human', by: actor, ...given })
  await closeCovered(tx, grant.id, row)
  return { ...settled, approvals: signed.row.approvals }
}

async function acknowledge(
  tx: Tx,
  actor: PersonActor,
  row: RequestRow,
  input: Approve,
  conclude: Conclude,
): Promise<RequestRow> {
  if (input.grant && (input.grant.lasts !== 'once' || input.grant.scopes))
    throw invalidField(
      'grant',
      'This request is about the agent’s level and grants nothing. Approve it without a grant.',
    )
  const [mandate] = requireMandates(actor, await loadColleagues(tx.sql), routableOf(row), tx.now)
  const { comment } = input
  const consent = {
    ...partiesOf(row),
    actionDigest: null,
    mandates: [mandate],
  }
  const receipt = await signConsent(tx, { ...consent, shown: shown(row, { comment }) }, null)
  const settled = await conclude({ status: 'approved', source: 'human', by: actor, comment, receipt })
  await (row.kind === 'summary' ? closeSummary : restoreLevel)(tx, actor, settled)
  return settled
}
