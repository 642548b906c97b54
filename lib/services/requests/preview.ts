import type { Output } from '../../contract/operation.ts'
import type { previewApproval as operation } from '../../contract/request-operations.ts'
import type { Approve } from '../../contract/requests.ts'
import type { Context } from '../../platform/context.ts'
import { decide } from '../../rules/decide.ts'
import { authorityCovers } from '../../rules/scopes.ts'
import { openAt } from '../../rules/silence.ts'
import type { PersonActor } from '../actor.ts'
import { loadColleagues, requireMandates } from '../colleagues.ts'
import { callOf, factsFor, loadSituation, type Reader, type Situation } from '../gate/situation.ts'
import { type ApprovalPlan, checkEdit, planApproval } from './approval-plan.ts'
import { isAboutLevel, requireAuthorityRequest } from './approve.ts'
import { bodyOf, findingsOf, findRequest, type RequestRow } from './row.ts'

const MOST_COUNTED = 200

/** How many other waiting calls the gate would let through, were this grant given. */
async function countReleased(reader: Reader, row: RequestRow, { limits, action }: ApprovalPlan): Promise<number> {
  if (limits.lasts === 'once' && action) return 0
  const reach = limits.lasts === 'standing' || row.sessionName === null ? {} : { sessionId: row.sessionId }
  const waiting = await reader.db.request.findMany({
    where: { agentId: row.agentId, kind: 'call', id: { not: row.id }, ...reach, ...openAt(reader.now) },
    take: MOST_COUNTED,
  })
  const grant = { ...limits, id: '', actionDigest: null, actionAdmitted: false, signatures: 1 }
  const situations = new Map<string | null, Situation>()
  let released = 0
  for (const other of waiting) {
    const body = bodyOf(other)
    const situation = situations.get(other.sessionName) ?? (await loadSituation(reader, row.agentId, body.session))
    situations.set(other.sessionName, situation)
    if (!body.action) continue
    const facts = factsFor(situation, callOf(body, body.action, findingsOf(other)))
    if (decide({ ...facts, grants: [...facts.grants, grant], unreviewedSteps: 0 }).decision === 'allow') released += 1
  }
  return limits.maxUses === null ? released : Math.min(released, limits.maxUses - (action ? 1 : 0))
}

/** Checks an approval as `approveRequest` would, and says what it would come to. Nothing is written. */
export async function previewApproval(
  ctx: Context,
  actor: PersonActor,
  id: string,
  input: Pick<Approve, 'grant' | 'args'>,
): Promise<Output<typeof operation>> {
  const row = await findRequest(ctx.sql, actor, id)
  requireAuthorityRequest(row)
  checkEdit(row, input.args)
  if (isAboutLevel(row))
    return { scopes: [], risk_level: 'none', granted_scopes: [], covers_request: true, releases: 0 }
  const reader = { ctx, db: ctx.db, sql: ctx.sql, now: ctx.now() }
  const plan = await planApproval(reader, row, input)
  requireMandates(actor, await loadColleagues(ctx.sql), plan.matter, reader.now)
  return {
    scopes: plan.ask.scopes,
    risk_level: plan.ask.risk,
    granted_scopes: plan.limits.scopes,
    covers_request: plan.ask.scopes.every((scope) => authorityCovers(plan.limits.scopes, scope)),
    releases: await countReleased(reader, row, plan),
  }
}
