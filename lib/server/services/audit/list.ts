import type { AuditEvent, AuditFilter, EventBody } from '../../../contract/audit.ts'
import type { Page } from '../../../contract/common.ts'
import { normalizeScope, scopeProblem } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { scopeTerm } from '../commit/scope-terms.ts'
import { type PageQuery, type Position, readTimeCursor, timeCursor, toPage } from '../paging.ts'
import { approvedFirstBy } from '../receipts.ts'
import { signersOf } from '../records/grant.ts'
import { spellingsOf } from '../records/session.ts'
import { readBody, type StoredEvent } from './body.ts'
import { holdsWords, readyToSearch } from './search.ts'

const { sql, raw, join } = Prisma

export interface EventRow extends Position, StoredEvent {
  seq: number | null
  hash: string | null
  agent_name: string | null
}

interface Selection {
  order: 'newest' | 'oldest'
  after: Position | undefined
  limit: number
}

/** The filters that have an index in the order of time, from the one that usually finds fewest. */
const INDEXED = [
  'request_id',
  'grant_id',
  'session',
  'person_id',
  'actor_id',
  'q',
  'scope',
  'agent_id',
  'decision',
  'type',
] as const

const SIDE_TABLES = { scope: 'audit_scopes', q: 'audit_search' }

type Filter = AuditFilter & { actor_id?: string; first_approver?: string }

/**
 * Reads one index in order, and tests the other filters row by row. Left to choose, Postgres assumes that matches are
 * spread evenly in time, and reads the whole table for an agent that was busy long ago.
 */
function scan(
  { from, to, scope: typed, first_approver, ...exact }: Filter,
  { order, after, limit }: Selection,
): Prisma.Sql {
  const scope = typed && scopeTerm(scopeProblem(typed) ? typed : normalizeScope(typed), exact.agent_id)
  const values = { ...exact, scope, q: exact.q?.trim() }
  const given = INDEXED.filter((name) => values[name])
  const lead = first_approver ? undefined : given[0]
  const others = given.filter((name) => name !== lead)
  const table = lead && lead in SIDE_TABLES && raw(SIDE_TABLES[lead as keyof typeof SIDE_TABLES])
  const byValue = lead === 'q' ? undefined : lead
  const words = holdsWords(values.q ?? '')
  const [at, id] = table ? [sql`s.at`, sql`s.event_id`] : [sql`e.at`, sql`e.id`]
  const column = (name: string): Prisma.Sql => raw(name === 'scope' ? 's.term' : `e.${name}`)
  const conditions = [
    // After `= ANY`, the column still counts in ORDER BY, and only its own index is in that order.
    byValue && sql`${column(byValue)} = ANY(ARRAY[${values[byValue]}::text])`,
    lead === 'q' ? words : undefined,
    ...others.map((name) => {
      if (name === 'q') return sql`(SELECT ${words} FROM audit_search s WHERE s.seq = e.seq)`
      return name === 'scope'
        ? sql`(SELECT true FROM audit_scopes s WHERE (s.term, s.at, s.event_id) = (${values.scope}, e.at, e.id))`
        : sql`${column(name)} = ${values[name]}`
    }),
    first_approver && sql`e.type IN ('request.settled', 'grant.created')`,
    from && sql`${at} >= ${from}`,
    to && sql`${at} <= ${to}`,
    after && sql`(${at}, ${id}) ${raw(order === 'newest' ? '<' : '>')} (${after.at}, ${after.id})`,
  ].filter((condition) => condition !== undefined)
  // OFFSET keeps the join a look-up for each row.
  const source = table
    ? sql`${table} s, LATERAL (SELECT * FROM audit_events WHERE id = s.event_id OFFSET 0) e`
    : first_approver
      ? sql`(${approvedFirstBy(first_approver)}) r, LATERAL (
          SELECT * FROM audit_events WHERE request_id = r.request_id OFFSET 0) e`
      : sql`audit_events e`
  return sql`(
    SELECT e.id, e.at, e.body, e.text, e.seq::float8, e.hash, e.agent_id FROM ${source}
    WHERE ${join([sql`true`, ...conditions], ' AND ')}
    ORDER BY ${ordered(byValue ? [column(byValue), at, id] : [at, id], order)} LIMIT ${limit})`
}

function ordered(columns: Prisma.Sql[], order: Selection['order']): Prisma.Sql {
  return join(columns.map((column) => (order === 'newest' ? sql`${column} DESC` : column)))
}

export function selectEvents(filter: AuditFilter, selection: Selection): Prisma.Sql {
  const { person_id, ...rest } = filter
  const roles = person_id
    ? [filter, { ...rest, actor_id: person_id }, { ...rest, first_approver: person_id }]
    : [filter]
  const sessions = filter.session ? spellingsOf(filter.session) : [undefined]
  const scans = roles.flatMap((role) => sessions.map((session) => scan({ ...role, session }, selection)))
  return sql`
    SELECT found.*, (SELECT name FROM agents WHERE agents.id = found.agent_id) AS agent_name
    FROM (${join(scans, ' UNION ALL ')}) found
    ORDER BY ${ordered([sql`at`, sql`id`], selection.order)} LIMIT ${selection.limit}`
}

const grantIdsOf = ({ type, data }: EventBody): string[] => (type === 'call.decided' && data.grant_ids) || []

/** Adds who allowed each call. A grant keeps its signers' names as they were, so this does not change with time. */
export async function presentEvents(db: Db, rows: EventRow[]): Promise<AuditEvent[]> {
  const events = rows.map(({ seq, hash, agent_name, ...row }) => ({ ...readBody(row), seq, hash, agent_name }))
  const grants = await db.grant.findMany({
    where: { id: { in: [...new Set(events.flatMap(grantIdsOf))] } },
    select: { id: true, receiptId: true, signers: true },
  })
  const consents = new Map(
    grants.map((row) => [row.id, { grant_id: row.id, receipt_id: row.receiptId, granted_by: signersOf(row) }]),
  )
  return events.map((event) => ({ ...event, allowed_by: grantIdsOf(event).flatMap((id) => consents.get(id) ?? []) }))
}

export async function listEvents(
  ctx: Context,
  { order, limit, cursor, ...filter }: AuditFilter & PageQuery & Pick<Selection, 'order'>,
): Promise<Page<AuditEvent>> {
  if (filter.q) await readyToSearch(ctx)
  const rows =
    await ctx.sql<EventRow>`${selectEvents(filter, { order, after: readTimeCursor(cursor), limit: limit + 1 })}`
  const { items, next_cursor } = toPage(rows, limit, (row) => row, timeCursor)
  return { items: await presentEvents(ctx.db, items), next_cursor }
}
