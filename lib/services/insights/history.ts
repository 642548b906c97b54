import { notFound } from '../../contract/errors.ts'
import type { AgentHistory, HistoryRange, LevelChange } from '../../contract/insights.ts'
import type { Context } from '../../platform/context.ts'

const MINUTE_MS = 60_000
const SPANS: Record<HistoryRange, { spanMs: number; count: number }> = {
  hour: { spanMs: MINUTE_MS, count: 60 },
  day: { spanMs: 30 * MINUTE_MS, count: 48 },
  week: { spanMs: 180 * MINUTE_MS, count: 56 },
  month: { spanMs: 720 * MINUTE_MS, count: 60 },
}
const MAX_CHANGES = 100

interface SpanRow {
  span: number
  unasked: number
  asked: number
  denied: number
}

function toChange({ body }: { body: string }): LevelChange {
  const { id, at, actor, data } = JSON.parse(body)
  return { id, at, actor, from: data.from, to: data.to, pinned: data.pinned, cause: data.cause, detail: data.detail }
}

export async function getAgentHistory(ctx: Context, agentId: string, range: HistoryRange): Promise<AgentHistory> {
  if ((await ctx.db.agent.count({ where: { id: agentId } })) === 0) throw notFound('agent', agentId)
  const { spanMs, count } = SPANS[range]
  const to = new Date((Math.floor(ctx.now().getTime() / spanMs) + 1) * spanMs)
  const from = new Date(to.getTime() - count * spanMs)
  const where = { agentId, type: 'agent.level_changed', at: { gte: from, lt: to } }
  const [events, spans] = await Promise.all([
    ctx.db.auditEvent.findMany({
      where,
      select: { body: true },
      orderBy: [{ at: 'desc' }, { id: 'desc' }],
      take: MAX_CHANGES,
    }),
    ctx.db.$queryRaw<SpanRow[]>`
      SELECT floor(date_part('epoch', created_at - ${from}::timestamptz) / ${spanMs / 1000}::int)::int AS span,
        count(*) FILTER (WHERE request_id IS NULL AND decision = 'allow')::int AS unasked,
        count(*) FILTER (WHERE request_id IS NOT NULL)::int AS asked,
        count(*) FILTER (WHERE request_id IS NULL AND decision <> 'allow')::int AS denied
      FROM calls WHERE agent_id = ${agentId} AND created_at >= ${from} AND created_at < ${to}
      GROUP BY 1`,
  ])
  const total = events.length < MAX_CHANGES ? events.length : await ctx.db.auditEvent.count({ where })
  return {
    from: from.toISOString(),
    to: to.toISOString(),
    changes: events.reverse().map(toChange),
    earlier_changes: total - events.length,
    calls: Array.from({ length: count }, (_, index) => {
      const { unasked = 0, asked = 0, denied = 0 } = spans.find(({ span }) => span === index) ?? {}
      return { at: new Date(from.getTime() + index * spanMs).toISOString(), unasked, asked, denied }
    }),
  }
}
