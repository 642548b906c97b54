import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { Context } from '../../context.ts'
import { Prisma } from '../../db/prisma/client.ts'

/** No statement reads more rows of a table than this, since on the embedded database everybody waits for it. */
const SLICE_ROWS = 2000

export type Counts = Partial<
  Record<
    | 'calls'
    | 'unasked'
    | 'asked'
    | 'saved_by_grants'
    | 'saved_by_levels'
    | 'interruptions'
    | 'saved_by_memory'
    | 'expiries'
    | 'answers',
    number
  >
>

/** Some of what one agent did in one span. */
export interface Part {
  agentId: string
  /** Which of the spans that were asked for, from 0. */
  span: number
  counts: Counts
  /** How long people took: a time for each of `counts.answers`, or an even sample of them. */
  waits: number[]
}

export interface Range {
  from: Date
  to: Date
}

export const spanOf = (column: string, starts: readonly Date[]): Prisma.Sql =>
  Prisma.sql`width_bucket(${Prisma.raw(column)}, ${starts.map((start) => start.toISOString())}::timestamptz[]) - 1`

export const ofAgent = (agentId: string | undefined): Prisma.Sql =>
  agentId === undefined ? Prisma.empty : Prisma.sql`AND agent_id = ${agentId}`

export function countRequests(ctx: Context, where: Prisma.Sql, starts: readonly Date[]): Promise<Part[]> {
  return ctx.sql`
    WITH r AS MATERIALIZED (
      SELECT agent_id, ${spanOf('created_at', starts)} AS span,
        date_part('epoch', settled_at - created_at) * 1000 AS waited_ms,
        CASE WHEN settled_at IS NOT NULL THEN result::json #>> '{provenance,source}'
          WHEN expires_at <= ${ctx.now()} THEN 'timeout' ELSE 'pending' END AS source
      FROM requests WHERE kind <> 'turn' AND ${where}
    )
    SELECT agent_id AS "agentId", span,
      json_build_object(
        'interruptions', count(*) FILTER (WHERE source <> 'memory'),
        'saved_by_memory', count(*) FILTER (WHERE source = 'memory'),
        'expiries', count(*) FILTER (WHERE source = 'timeout'),
        'answers', count(*) FILTER (WHERE source = 'human')) AS counts,
      coalesce(json_agg(round(waited_ms)) FILTER (WHERE source = 'human'), '[]') AS waits
    FROM r GROUP BY 1, 2`
}

export function countCalls(ctx: Context, where: Prisma.Sql, starts: readonly Date[]): Promise<Part[]> {
  return ctx.sql`
    SELECT agent_id AS "agentId", span, '[]'::json AS waits,
      json_build_object(
        'calls', count(*),
        'unasked', count(*) FILTER (WHERE unasked),
        'asked', count(request_id),
        'saved_by_grants', count(*) FILTER (WHERE unasked AND rule = 'grant'),
        'saved_by_levels', count(*) FILTER (WHERE unasked AND rule = 'level')) AS counts
    FROM (
      SELECT agent_id, rule, request_id, ${spanOf('created_at', starts)} AS span,
        decision = 'allow' AND request_id IS NULL AS unasked
      FROM calls WHERE ${where}
    ) c GROUP BY 1, 2`
}

export const madeIn = ({ from, to }: Range): Prisma.Sql => Prisma.sql`created_at >= ${from} AND created_at < ${to}`

/** The start of `range` that is quick to read, from its first call or request. Null if it has none. */
export async function firstSlice(ctx: Context, range: Range): Promise<Range | null> {
  const nth = (table: string, offset: number): Prisma.Sql => Prisma.sql`(
    SELECT created_at FROM ${Prisma.raw(table)} WHERE ${madeIn(range)} ORDER BY 1 OFFSET ${Prisma.raw(`${offset}`)} LIMIT 1)`
  const [found] = await ctx.sql<{ first: Date | null; full: Date | null }>`
    SELECT least(${nth('calls', 0)}, ${nth('requests', 0)}) AS first,
      least(${nth('calls', SLICE_ROWS)}, ${nth('requests', SLICE_ROWS)}) AS "full"`
  if (!found?.first) return null
  const { first, full } = found
  return { from: first, to: full ? new Date(Math.max(full.getTime(), first.getTime() + 1)) : range.to }
}

/** Counts the calls and requests themselves, a slice at a time. */
export async function countRows(ctx: Context, range: Range, starts: Date[], agentId?: string): Promise<Part[]> {
  const parts: Part[] = []
  for (let { from } = range; from < range.to; ) {
    const slice = await firstSlice(ctx, { from, to: range.to })
    if (!slice) break
    const where = Prisma.sql`${madeIn(slice)} ${ofAgent(agentId)}`
    parts.push(...(await countCalls(ctx, where, starts)), ...(await countRequests(ctx, where, starts)))
    from = slice.to
    await letOthersRun()
  }
  return parts
}

export function sumCounts(parts: readonly Pick<Part, 'counts'>[]): Counts {
  const sum: Record<string, number> = {}
  for (const { counts } of parts)
    for (const [name, count] of Object.entries(counts)) if (count > 0) sum[name] = (sum[name] ?? 0) + count
  return sum
}

export function groupBy<Key>(parts: readonly Part[], keyOf: (part: Part) => Key): Map<Key, Part[]> {
  const groups = new Map<Key, Part[]>()
  for (const part of parts) {
    const group = groups.get(keyOf(part)) ?? []
    groups.set(keyOf(part), group)
    group.push(part)
  }
  return groups
}
