import { notFound } from '../../../contract/errors.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Approval, Findings, HandOver, NewRequest, Result } from '../../../contract/requests.ts'
import type { Placed } from '../../../core/decisions/moves.ts'
import type { Routable } from '../../../core/decisions/routing.ts'
import { lookup } from '../../db/lookup.ts'
import type { Prisma, Request } from '../../db/prisma/client.ts'
import { type JsonRow, type Sql, toModel } from '../../db/sql.ts'
import type { Actor } from '../actor.ts'

export const WITH_AGENT = {
  agent: { select: { id: true, name: true, level: true, ownerId: true, policy: true } },
} satisfies Prisma.RequestInclude
export type RequestRow = Prisma.RequestGetPayload<{ include: typeof WITH_AGENT }>

/** The kinds of request that ask for scopes. */
export const SCOPED_KINDS: Request['kind'][] = ['call', 'consent', 'confirmation']

export const bodyOf = (row: Pick<Request, 'body'>): NewRequest => parseJson(row.body)
export const findingsOf = (row: Request): Findings => parseJson(row.findings)
export const approvalsOf = (row: Request): Approval[] => parseJson(row.approvals)
export const storedResult = (row: Request): Result | null => (row.result === null ? null : parseJson(row.result))

export function routableOf(row: RequestRow, { to, topic }: NewRequest = bodyOf(row)): Routable {
  const { scopes, approvalsRequired } = row
  return { dimension: row.dimension, scopes, approvalsRequired, ownerId: row.agent.ownerId, to, topic }
}

// OFFSET keeps each a look-up by its key, whatever Postgres guesses of their number.
const findStored = lookup(
  (sql, ids) => sql.prepared<{ key: string; request: JsonRow; agent: JsonRow }>`
    SELECT key, to_json(r) AS request, to_json(a) AS agent FROM unnest(${ids}) key,
      LATERAL (SELECT * FROM requests WHERE id = key OFFSET 0) r,
      LATERAL (SELECT id, name, level, owner_id, policy FROM agents WHERE id = r.agent_id OFFSET 0) a`,
)

/** Another agent's request, or another person's finished turn, is not found, rather than forbidden, so that ids give nothing away. */
export async function findRequest(sql: Sql, actor: Actor, id: string): Promise<RequestRow> {
  const found = await findStored(sql, id)
  if (!found || (actor.type === 'agent' && found.agent.id !== actor.id)) throw notFound('request', id)
  if (found.request.kind === 'turn' && found.agent.owner_id !== actor.id) throw notFound('request', id)
  return Object.assign(toModel('Request', found.request), { agent: toModel('Agent', found.agent) })
}

/** The fields that tie an audit event to a request. */
export function aboutRequest(row: Request): { agentId: string; session: string | null; requestId: string } {
  return { agentId: row.agentId, session: row.sessionName, requestId: row.id }
}

/** An open request as the rules for moving it see it. */
export function placedOf(row: RequestRow, body?: NewRequest): Placed {
  const signed = approvalsOf(row)
  return {
    ...routableOf(row, body),
    // The first approver's edit may have added scopes, which the second must hold too.
    scopes: [...row.scopes, ...signed.flatMap(({ grant }) => grant?.scopes ?? [])],
    signed,
    assigneeIds: row.assigneeIds,
    routeReason: row.routeReason,
    movedToIds: row.movedToIds,
    ignoredByIds: row.ignoredByIds,
  }
}

/** Who handed the request over, and their note. Agents never see it, and it goes when the request is routed afresh. */
export const handOverOf = ({ handOver, routeReason }: RequestRow): HandOver | undefined =>
  handOver !== null && (routeReason === 'handed_over' || routeReason === 'escalated') ? JSON.parse(handOver) : undefined
