import type { Output } from '../../../contract/operation.ts'
import type { previewApproval as operation } from '../../../contract/request-operations.ts'
import type { Approve } from '../../../contract/requests.ts'
import { authorityCovers } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import type { PersonActor } from '../actor.ts'
import { loadColleagues, requireApprover } from '../colleagues.ts'
import { findRequest } from '../records/request.ts'
import { checkEdit, planApproval } from './approval-plan.ts'
import { isAboutLevel, requireAuthorityRequest } from './approve.ts'
import { findCovered } from './covered.ts'

/** Checks an approval as `approveRequest` would, and says what it would come to. Nothing is written. */
export async function previewApproval(
  ctx: Context,
  actor: PersonActor,
  id: string,
  input: Pick<Approve, 'grant' | 'args'>,
): Promise<Output<typeof operation>> {
  const row = await findRequest(ctx.sql, actor, id)
  requireAuthorityRequest(row)
  await checkEdit(row, input.args)
  if (isAboutLevel(row))
    return { scopes: [], risk_level: 'none', granted_scopes: [], covers_request: true, releases: 0 }
  const reader = { ctx, db: ctx.db, sql: ctx.sql, now: ctx.now() }
  const plan = await planApproval(reader, row, input)
  requireApprover(actor, await loadColleagues(ctx.sql), plan.matter, reader.now)
  const sessionId = plan.limits.lasts === 'standing' ? null : row.sessionId
  return {
    scopes: plan.ask.scopes,
    risk_level: plan.ask.risk,
    granted_scopes: plan.limits.scopes,
    covers_request: plan.ask.scopes.every((scope) => authorityCovers(plan.limits.scopes, scope)),
    releases: (await findCovered(reader, { ...plan.limits, id: '', agentId: row.agentId, sessionId, request: row }))
      .length,
  }
}
