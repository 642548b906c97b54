import type { BeckonRequest } from '../../../contract/requests.ts'
import { mustSign, newApprover, waysToApprove } from '../../../core/decisions/approvers.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import type { Placed } from '../../../core/decisions/moves.ts'
import { type Colleague, canDecide } from '../../../core/decisions/routing.ts'
import type { Context } from '../../context.ts'
import type { Actor } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { policyOf } from '../records/agent.ts'
import {
  approvalsOf,
  bodyOf,
  findingsOf,
  handOverOf,
  placedOf,
  type RequestRow,
  storedResult,
} from '../records/request.ts'
import { isOwnersCard, loadCardTexts, loadSessionLabels } from '../records/session-words.ts'
import { isAwaited } from './awaited.ts'
import { maskRequest } from './masked.ts'
import { EXPIRY, toResult } from './result.ts'
import { revisionOf } from './revision.ts'

export const requestUrl = (ctx: Pick<Context, 'publicUrl'>, id: string): string => `${ctx.publicUrl}/requests/${id}`

/** A request as an agent sees it. One that is past its deadline reads as expired before the sweep writes that. */
export function presentRequest(ctx: Pick<Context, 'publicUrl'>, row: RequestRow, now: Date): BeckonRequest {
  const { url, ...body } = bodyOf(row)
  const overdue = row.status === 'pending' && !isOpen(row, now)
  const { agent } = row
  const findings = findingsOf(row)
  const silenceApproves =
    row.approveOnTimeout && agent.level !== 'manual' && policyOf(agent).on_timeout === 'by_urgency'
  return {
    id: row.id,
    url: requestUrl(ctx, row.id),
    status: overdue ? 'expired' : row.status,
    result: overdue ? toResult(row.dimension, EXPIRY, row.expiresAt) : storedResult(row),
    revision: revisionOf(row),
    kind: row.kind,
    ...body,
    external_url: url ?? null,
    urgency: body.urgency ?? 'medium',
    scopes: row.scopes,
    risk_level: row.risk,
    findings,
    recommended_grant: findings.recommended ?? null,
    agent_id: agent.id,
    agent: { id: agent.id, name: agent.name, level: agent.level, owner_id: agent.ownerId },
    assignee_ids: row.assigneeIds,
    route_reason: row.routeReason,
    on_timeout: silenceApproves ? 'approve' : 'expire',
    approvals_required: row.approvalsRequired,
    approvals: approvalsOf(row),
    viewer: null,
    settled_by: row.settledById && row.settledByName ? { id: row.settledById, name: row.settledByName } : null,
    created_at: row.createdAt.toISOString(),
    expires_at: row.expiresAt.toISOString(),
    settled_at: (overdue ? row.expiresAt : row.settledAt)?.toISOString() ?? null,
    erased_at: row.erasedAt?.toISOString(),
  }
}

function mayDecideNow(person: Colleague, people: Colleague[], request: Placed, now: Date): boolean {
  if (request.signed.length === 0) return canDecide(person, people, request, now)
  return newApprover(waysToApprove(person, people, request, now), request.signed) !== null
}

/** Whether it is of high risk, and the right under which this person would approve it takes a passkey. */
function takesPasskey(row: RequestRow, person: Colleague | undefined, people: Colleague[], now: Date): boolean {
  if (!person || row.risk !== 'high' || !isOpen(row, now)) return false
  const [way] = waysToApprove(person, people, { scopes: row.scopes, ownerId: row.agent.ownerId }, now)
  return way !== undefined && mustSign(way)
}

/** Requests as `actor` sees them: a person also learns which are theirs, and which they can decide. Only in those do they see credentials. */
export async function presentTo(
  ctx: Context,
  actor: Actor,
  rows: RequestRow[],
): Promise<(row: RequestRow) => BeckonRequest> {
  const now = ctx.now()
  if (actor.type === 'agent') return (row) => presentRequest(ctx, row, now)
  const open = rows.filter((row) => isOpen(row, now)).map(({ id }) => id)
  const [people, snoozes] =
    open.length === 0
      ? [[], []]
      : await Promise.all([
          loadColleagues(ctx.sql),
          ctx.db.snooze.findMany({ where: { personId: actor.id, requestId: { in: open }, until: { gt: now } } }),
        ])
  const [labelFor, texts] = await Promise.all([
    loadSessionLabels(ctx.db, rows, now),
    loadCardTexts(ctx.db, rows, actor.id, now),
  ])
  const person = people.find(({ id }) => id === actor.id)
  return (row) => {
    const request = presentRequest(ctx, row, now)
    const viewer = {
      mine: row.assigneeIds.includes(actor.id),
      can_decide:
        person !== undefined &&
        request.status === 'pending' &&
        (isOwnersCard(row)
          ? row.agent.ownerId === actor.id
          : mayDecideNow(person, people, placedOf(row, request), now)),
      snoozed_until: snoozes.find(({ requestId }) => requestId === row.id)?.until.toISOString() ?? null,
    }
    if (texts.has(row.id)) request.context = texts.get(row.id)
    const needsAgent = request.status === 'pending' && row.kind !== 'restore' && row.kind !== 'summary'
    return {
      ...(viewer.can_decide ? request : maskRequest(request)),
      hand_over: handOverOf(row),
      from_session: labelFor(row, actor.id),
      agent_waiting: needsAgent ? isAwaited(row, now) : null,
      passkey_required: takesPasskey(row, person, people, now) || undefined,
      viewer,
    }
  }
}

export const presentOne = async (ctx: Context, actor: Actor, row: RequestRow): Promise<BeckonRequest> =>
  (await presentTo(ctx, actor, [row]))(row)
