import { DAY_SECONDS } from '../../contract/common.ts'
import type { Figures, Insights, InsightsQuery } from '../../contract/insights.ts'
import type { Context } from '../../platform/context.ts'
import { Prisma } from '../../platform/prisma/client.ts'

const DAY_MS = DAY_SECONDS * 1000

/** One agent's figures, one day's, or, with neither, the total. */
type Row = Partial<Figures> & { agent_id: string | null; day: number | null }

function queryRows(ctx: Context, from: Date, to: Date, agentId: string | undefined): Promise<Row[][]> {
  const day = Prisma.sql`floor(date_part('epoch', created_at - ${from}::timestamptz) / 86400)::int AS day`
  const within = Prisma.sql`created_at >= ${from} AND created_at < ${to}
    ${agentId === undefined ? Prisma.empty : Prisma.sql`AND agent_id = ${agentId}`}`
  return Promise.all([
    ctx.db.$queryRaw<Row[]>`
      SELECT agent_id, day, count(*)::int AS calls,
        count(*) FILTER (WHERE unasked AND rule = 'grant')::int AS saved_by_grants,
        count(*) FILTER (WHERE unasked AND rule = 'level')::int AS saved_by_levels
      FROM (
        SELECT agent_id, rule, ${day}, decision = 'allow' AND request_id IS NULL AS unasked FROM calls WHERE ${within}
      ) c
      GROUP BY GROUPING SETS ((), (agent_id), (day))`,
    ctx.db.$queryRaw<Row[]>`
      WITH r AS MATERIALIZED (
        SELECT agent_id, ${day}, date_part('epoch', settled_at - created_at) * 1000 AS waited_ms,
          CASE WHEN settled_at IS NOT NULL THEN result::json #>> '{provenance,source}'
            WHEN expires_at <= ${ctx.now()} THEN 'timeout' ELSE 'pending' END AS source
        FROM requests WHERE ${within}
      )
      SELECT agent_id, day,
        count(*) FILTER (WHERE source <> 'memory')::int AS interruptions,
        count(*) FILTER (WHERE source = 'memory')::int AS saved_by_memory,
        count(*) FILTER (WHERE source = 'timeout')::int AS expiries,
        round(percentile_cont(0.5) WITHIN GROUP (ORDER BY waited_ms) FILTER (WHERE source = 'human')) AS median_answer_ms,
        round(percentile_cont(0.9) WITHIN GROUP (ORDER BY waited_ms) FILTER (WHERE source = 'human')) AS p90_answer_ms
      FROM r GROUP BY GROUPING SETS ((), (agent_id), (day))`,
  ])
}

function figuresOf(rows: Row[], agentId: string | null, day: number | null): Figures {
  const row: Partial<Figures> = Object.assign({}, ...rows.filter((r) => r.agent_id === agentId && r.day === day))
  const { calls = 0, interruptions = 0 } = row
  return {
    calls,
    interruptions,
    interruptions_per_100_calls: calls > 0 ? Math.round((interruptions / calls) * 1000) / 10 : null,
    saved_by_grants: row.saved_by_grants ?? 0,
    saved_by_levels: row.saved_by_levels ?? 0,
    saved_by_memory: row.saved_by_memory ?? 0,
    median_answer_ms: row.median_answer_ms ?? null,
    p90_answer_ms: row.p90_answer_ms ?? null,
    expiries: row.expiries ?? 0,
  }
}

/** A call or request counts on the day that it was made. */
export async function getInsights(ctx: Context, query: InsightsQuery): Promise<Insights> {
  const offsetMs = query.utc_offset_minutes * 60_000
  const firstDay = Math.floor((ctx.now().getTime() + offsetMs) / DAY_MS) - query.days + 1
  const startOf = (day: number): Date => new Date((firstDay + day) * DAY_MS - offsetMs)
  const rows = (await queryRows(ctx, startOf(0), startOf(query.days), query.agent_id)).flat()
  const agents = await ctx.db.agent.findMany({
    where: { id: { in: [...new Set(rows.flatMap((row) => row.agent_id ?? []))] } },
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  })
  return {
    total: figuresOf(rows, null, null),
    by_day: Array.from({ length: query.days }, (_, day) => ({
      day: new Date((firstDay + day) * DAY_MS).toISOString().slice(0, 10),
      ...figuresOf(rows, null, day),
    })),
    by_agent: agents
      .map((agent) => ({ agent, ...figuresOf(rows, agent.id, null) }))
      .sort((a, b) => b.interruptions - a.interruptions),
  }
}
