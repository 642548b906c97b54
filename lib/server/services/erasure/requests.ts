import { DAY_MS, ERASED } from '../../../contract/common.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { NewRequest, Result } from '../../../contract/requests.ts'
import { scopeNamesOf } from '../../../core/proof/event-text.ts'
import { type Call, Prisma, type Request } from '../../db/prisma/client.ts'
import type { ActorOrSystem } from '../actor.ts'
import { matchKey } from '../memory/record.ts'
import { aboutRequest, approvalsOf, bodyOf, findingsOf, storedResult } from '../records/request.ts'
import type { AgentTx } from '../transaction.ts'
import { eraseCalls } from './calls.ts'
import { eraseEvents } from './events.ts'

const GUIDANCE = 'This request was erased, so there is no answer and no consent to act on. Ask again if you need one.'

/** An approval that came with an edit or a form no longer says what was approved, so nothing may act on it. */
function erasedResult(result: Result): Result {
  const approved = result.approved && !result.edited && result.value === null
  return { ...result, approved, value: null, args: null, comment: null, info_updates: [], guidance: GUIDANCE }
}

/** The idempotency key and the body's digest stay, so that a retry gets this request and does not store the text again. */
function erasedColumns(row: Request, now: Date): Prisma.RequestUpdateManyMutationInput {
  const { dimension, urgency, reason, stage, session, task_id, timeout_ms } = bodyOf(row)
  const body: NewRequest = { dimension, question: ERASED, urgency, reason, stage, session, task_id, timeout_ms }
  const result = storedResult(row)
  return {
    body: stringifyJson(body),
    result: result && stringifyJson(erasedResult(result)),
    approvals: stringifyJson(
      approvalsOf(row).map((each) => ({ ...each, args: null, grant: null, comment: null, passkey: undefined })),
    ),
    scopes: scopeNamesOf(row.scopes),
    findings: '{}',
    searchText: '',
    handOver: null,
    decisionDigest: null,
    erasedAt: now,
  }
}

/** The key of the kept answer that has this request's question, if it could have one. */
export function memoryKeyOf(row: Request): string | null {
  const { topic, question } = bodyOf(row)
  return topic && row.status === 'answered' ? matchKey(topic, question) : null
}

/** Retention leaves a kept answer that somebody has given or changed since. */
async function forgetAnswer(tx: AgentTx, row: Request, reason: Reason): Promise<string[]> {
  const key = memoryKeyOf(row)
  if (!key) return []
  const since = reason === 'retention' && row.settledAt ? { updatedAt: { lte: row.settledAt } } : {}
  const found = await tx.db.memory.findMany({ where: { matchKey: key, ...since }, select: { id: true } })
  const ids = found.map(({ id }) => id)
  await tx.db.memory.deleteMany({ where: { id: { in: ids } } })
  for (const id of ids) tx.notify('memory', id)
  return ids
}

/** The calls that waited for it, that it lists as steps, or that ran the very action which it approved. */
export async function callsOf({ db }: AgentTx, row: Request): Promise<Call[]> {
  const { id, agentId } = row
  const steps = findingsOf(row).steps?.map(({ call_id }) => call_id) ?? []
  const grants = await db.grant.findMany({ where: { requestId: id, actionDigest: { not: null } } })
  const calls = await db.call.findMany({ where: { requestId: id } })
  if (steps.length > 0) calls.push(...(await db.call.findMany({ where: { agentId, callId: { in: steps } } })))
  for (const { id: grantId, actionDigest } of grants) {
    const where = { grantId, call: { actionDigest: actionDigest ?? '' } }
    calls.push(...(await db.grantUse.findMany({ where, select: { call: true } })).map(({ call }) => call))
  }
  return [...new Map(calls.map((call) => [call.id, call])).values()]
}

/** A call's events may be filed under no request, or under another that it waited for first. So is a trigger that it set off. */
function eventsOfCalls(calls: Call[], request: Request, now: Date): Prisma.Sql {
  const spans = calls.map(({ callId, createdAt, finishedAt, requestId, withdrawnReason }) => {
    const ended = withdrawnReason || requestId ? now : (finishedAt ?? createdAt)
    return { call_id: callId, since: createdAt, until: requestId === request.id ? request.createdAt : ended }
  })
  return Prisma.sql`e.id = ANY(ARRAY(
    SELECT found.id FROM json_to_recordset(${JSON.stringify(spans)}::json) AS c(call_id text, since timestamptz, until timestamptz),
    LATERAL (
      SELECT id FROM audit_events WHERE agent_id = ${request.agentId} AND at BETWEEN c.since AND c.until AND CASE
        WHEN type LIKE 'call.%' THEN body::json #>> '{data,call_id}' = c.call_id
        ELSE type LIKE '%.level_changed' AND at = c.since END
      OFFSET 0) found))`
}

type Reason = 'asked' | 'retention'

/** Erases a settled request with its calls, and records that. Hold the trail's lock. */
export async function eraseSettled(tx: AgentTx, actor: ActorOrSystem, row: Request, reason: Reason): Promise<void> {
  const requestId = row.id
  // By age, a call that was not its own goes in its own turn, which may be long after.
  const calls = await (reason === 'asked' ? callsOf(tx, row) : tx.db.call.findMany({ where: { requestId } }))
  const { sealedWhole } = await eraseEvents(tx, Prisma.sql`e.request_id = ${requestId}`)
  if (reason === 'asked') await eraseEvents(tx, eventsOfCalls(calls, row, tx.now))
  await eraseCalls(tx, calls)
  const memory_ids = await forgetAnswer(tx, row, reason)
  await tx.db.request.updateMany({ where: { id: requestId }, data: erasedColumns(row, tx.now) })
  await tx.db.receipt.updateMany({ where: { requestId }, data: { shown: null } })
  await tx.db.sessionEntry.deleteMany({ where: { requestId } })
  // A delivery holds no text of its own, but a receiver's error may quote what it was sent.
  const createdAt = { gte: row.createdAt, lte: new Date((row.settledAt ?? tx.now).getTime() + DAY_MS) }
  await tx.db.delivery.updateMany({ where: { requestId, createdAt, error: { not: null } }, data: { error: ERASED } })
  const data = { reason, memory_ids, sealed_whole: sealedWhole.length }
  tx.audit({ type: 'request.erased', actor, ...aboutRequest(row), data })
  tx.notify('request', requestId, row.agentId)
  if (row.sessionId) tx.notify('session', row.sessionId, row.agentId)
}
