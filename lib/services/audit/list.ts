import type { AuditEvent, AuditFilter, EventBody } from '../../contract/audit.ts'
import type { Page } from '../../contract/common.ts'
import type { Context } from '../../platform/context.ts'
import { Prisma } from '../../platform/prisma/client.ts'
import { normalizeScope, scopeProblem } from '../../rules/scopes.ts'
import { type PageQuery, toPage } from '../paging.ts'
import { scopeTerm } from './scope-terms.ts'
import { fromCursor, type Position, toCursor } from './time-cursor.ts'

const { sql, raw, join } = Prisma

export interface EventRow extends Position {
  body: string
  seq: number | null
  hash: string | null
  agent_name: string | null
}

export interface Selection {
  order: 'newest' | 'oldest'
  after: Position | undefined
  limit: number
}

const EXACT_FILTERS = ['agent_id', 'session', 'decision', 'type', 'request_id', 'grant_id'] as const

/** Each filter has an index in the order of time, so a page reads about as many rows as it shows. */
export function selectEvents(filter: AuditFilter, { order, after, limit }: Selection): Prisma.Sql {
  const { scope, person_id: personId, from, to } = filter
  const direction = raw(order === 'newest' ? 'DESC' : 'ASC')
  const [at, id] = scope ? [raw('s.at'), raw('s.event_id')] : [raw('e.at'), raw('e.id')]
  const conditions = [
    ...EXACT_FILTERS.map((name) => filter[name] && sql`e.${raw(name)} = ${filter[name]}`),
    scope && sql`s.term = ${scopeTerm(scopeProblem(scope) ? scope : normalizeScope(scope))}`,
    from && sql`${at} >= ${from}`,
    to && sql`${at} <= ${to}`,
    after && sql`(${at}, ${id}) ${raw(order === 'newest' ? '<' : '>')} (${after.at}, ${after.id})`,
  ].filter((condition) => condition instanceof Prisma.Sql)
  const source = raw(scope ? 'audit_scopes s JOIN audit_events e ON e.id = s.event_id' : 'audit_events e')
  const branches = (personId ? [sql`e.person_id = ${personId}`, sql`e.actor_id = ${personId}`] : [sql`true`]).map(
    (branch) => sql`(
      SELECT e.id, e.at, e.body, e.seq::float8, e.hash, e.agent_id FROM ${source}
      WHERE ${join([branch, ...conditions], ' AND ')}
      ORDER BY ${at} ${direction}, ${id} ${direction} LIMIT ${limit})`,
  )
  return sql`
    SELECT found.*, (SELECT name FROM agents WHERE agents.id = found.agent_id) AS agent_name
    FROM (${join(branches, ' UNION ALL ')}) found ORDER BY at ${direction}, id ${direction} LIMIT ${limit}`
}

export function presentEvent({ body, seq, hash, agent_name }: EventRow): AuditEvent {
  return { ...(JSON.parse(body) as EventBody), seq, hash, agent_name }
}

export async function listEvents(
  ctx: Context,
  { order, limit, cursor, ...filter }: AuditFilter & PageQuery & Pick<Selection, 'order'>,
): Promise<Page<AuditEvent>> {
  const rows = await ctx.db.$queryRaw<EventRow[]>(
    selectEvents(filter, { order, after: fromCursor(cursor), limit: limit + 1 }),
  )
  return toPage(rows, limit, presentEvent, toCursor)
}
