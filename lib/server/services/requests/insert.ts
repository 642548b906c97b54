import type { Risk } from '../../../contract/common.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import { stringifyJson } from '../../../contract/json.ts'
import { type Findings, type Kind, type NewRequest, urgencySchema } from '../../../contract/requests.ts'
import { DEFAULT_TIMEOUT_MS, openAt } from '../../../core/decisions/deadlines.ts'
import { type Colleague, routeRequest } from '../../../core/decisions/routing.ts'
import { actionDigest, digest } from '../../../core/proof/digest.ts'
import type { Request } from '../../db/prisma/client.ts'
import { valuesOf } from '../../db/sql.ts'
import { newId } from '../../ids.ts'
import type { ActorOrSystem } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { policyOf } from '../records/agent.ts'
import { aboutRequest, type RequestRow } from '../records/request.ts'
import { isOwnersCard } from '../records/session-words.ts'
import type { AgentTx, Tx } from '../transaction.ts'
import { AWAITED_MS } from './awaited.ts'
import { searchText } from './search-text.ts'

const UNDECIDED = {
  status: 'pending',
  approvals: '[]',
  escalationEndedAt: null,
  movedToIds: [],
  ignoredByIds: [],
  handOver: null,
  result: null,
  decisionDigest: null,
  settledById: null,
  settledByName: null,
  settledAt: null,
  erasedAt: null,
} satisfies Partial<Request>

export interface Draft {
  kind: Kind
  body: NewRequest
  agent: RequestRow['agent']
  session: { id: string; name: string } | null
  findings?: Findings
  /** What classifying an authority request found. */
  requirements?: Pick<Request, 'scopes' | 'approvalsRequired' | 'approveOnTimeout'> & { risk: Risk }
  idempotencyKey?: string | undefined
  /** The team, when the caller has loaded it already. */
  people?: Colleague[]
}

const MAX_KEY_LENGTH = 255

export function requireKeyLength(idempotencyKey: string | undefined): void {
  if ((idempotencyKey?.length ?? 0) > MAX_KEY_LENGTH)
    throw invalidField('Idempotency-Key', `Use at most ${MAX_KEY_LENGTH} characters, such as a UUID.`)
}

/**
 * Refuses an agent that has reached its limit of pending requests. `atMost` is an upper bound on them that the caller
 * already has, which usually saves a query.
 */
export async function requireBelowPendingLimit(
  tx: AgentTx,
  agent: RequestRow['agent'],
  atMost: number = Infinity,
): Promise<void> {
  const limit = policyOf(agent).max_pending
  const where = { agentId: agent.id, kind: { not: 'turn' }, ...openAt(tx.now) } as const
  if (atMost < limit || (await tx.db.request.count({ where })) < limit) return
  const detail = `This agent already has ${limit} pending requests. Wait for some, cancel some, or raise policy.max_pending.`
  throw new BeckonError('too_many_pending', detail)
}

/** Routes and stores a pending request. */
export async function insertRequest(tx: Tx, actor: ActorOrSystem, draft: Draft): Promise<RequestRow> {
  const { kind, body, agent, session, requirements } = draft
  const { dimension, question, action, topic, to, urgency = 'medium' } = body
  const { scopes = [], approvalsRequired = 1 } = requirements ?? {}
  const routable = { dimension, scopes, approvalsRequired, ownerId: agent.ownerId, to, topic }
  const routing = isOwnersCard(draft)
    ? { assigneeIds: [agent.ownerId], routeReason: 'owner' as const }
    : routeRequest(routable, draft.people ?? (await loadColleagues(tx.sql)), tx.now)
  const row: Request = {
    id: newId('req'),
    agentId: agent.id,
    sessionId: session?.id ?? null,
    sessionName: session?.name || null,
    taskId: body.task_id ?? null,
    kind,
    dimension,
    urgency: urgencySchema.options.indexOf(urgency),
    body: stringifyJson(body),
    bodyDigest: digest(body),
    idempotencyKey: draft.idempotencyKey ?? null,
    searchText: searchText(body, agent.name, scopes),
    scopes,
    risk: requirements?.risk ?? null,
    actionDigest: action ? actionDigest(action) : null,
    findings: stringifyJson(draft.findings ?? {}),
    approveOnTimeout: requirements?.approveOnTimeout ?? false,
    approvalsRequired,
    ...routing,
    routedAt: tx.now,
    createdAt: tx.now,
    expiresAt: new Date(tx.now.getTime() + (body.timeout_ms ?? DEFAULT_TIMEOUT_MS)),
    awaitedUntil: new Date(tx.now.getTime() + AWAITED_MS),
    ...UNDECIDED,
  }
  tx.write`INSERT INTO requests ${valuesOf(row)}`
  tx.notify('request', row.id, agent.id)
  // A finished turn is its owner's alone, and stays out of the trail.
  if (kind === 'turn') return { agent, ...row }
  tx.audit({
    type: 'request.created',
    actor,
    ...aboutRequest(row),
    scopes,
    data: {
      kind,
      dimension,
      question,
      urgency,
      topic,
      reason: body.reason,
      why: draft.findings?.why,
      action: action && { tool: action.tool, args: action.args, cwd: action.cwd },
      action_digest: row.actionDigest ?? undefined,
      risk_level: requirements?.risk,
      assignee_ids: routing.assigneeIds,
      expires_at: row.expiresAt.toISOString(),
    },
  })
  return { agent, ...row }
}
