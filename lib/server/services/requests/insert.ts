import type { Risk } from '../../../contract/common.ts'
import { stringifyJson } from '../../../contract/json.ts'
import { type Findings, type Kind, type NewRequest, urgencySchema } from '../../../contract/requests.ts'
import { DEFAULT_TIMEOUT_MS } from '../../../core/decisions/deadlines.ts'
import { type Colleague, routeRequest } from '../../../core/decisions/routing.ts'
import { actionDigest, digest } from '../../../core/proof/digest.ts'
import type { Request } from '../../db/prisma/client.ts'
import { valuesOf } from '../../db/sql.ts'
import { newId } from '../../ids.ts'
import type { ActorOrSystem } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import type { RequestRow } from '../records/request.ts'
import type { Tx } from '../transaction.ts'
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
} satisfies Partial<Request>

/** What classifying an authority request found. */
export interface Requirements {
  scopes: string[]
  risk: Risk
  approvalsRequired: number
  approveOnTimeout: boolean
}

export interface Draft {
  kind: Kind
  body: NewRequest
  agent: RequestRow['agent']
  session: { id: string; name: string } | null
  findings?: Findings
  requirements?: Requirements
  idempotencyKey?: string | undefined
  /** The team, when the caller has loaded it already. */
  people?: Colleague[]
}

/** Routes and stores a pending request. */
export async function insertRequest(tx: Tx, actor: ActorOrSystem, draft: Draft): Promise<RequestRow> {
  const { kind, body, agent, session, requirements } = draft
  const { dimension, question, action, topic, to, urgency = 'medium' } = body
  const { scopes = [], approvalsRequired = 1 } = requirements ?? {}
  const routable = { dimension, scopes, approvalsRequired, ownerId: agent.ownerId, to, topic }
  const routing = routeRequest(routable, draft.people ?? (await loadColleagues(tx.sql)), tx.now)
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
    ...UNDECIDED,
  }
  tx.write`INSERT INTO requests ${valuesOf(row)}`
  tx.audit({
    type: 'request.created',
    actor,
    agentId: agent.id,
    session: row.sessionName,
    requestId: row.id,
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
  tx.notify('request', row.id, agent.id)
  return { agent, ...row }
}
