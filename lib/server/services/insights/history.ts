import { MINUTE_MS } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { AgentHistory, HistoryRange } from '../../../contract/insights.ts'
import type { Context } from '../../context.ts'
import { findEvents } from '../audit/body.ts'
import { groupBy, sumCounts } from './count.ts'
import { countSpans } from './tallies.ts'

const SPANS: Record<HistoryRange, { spanMs: number; count: number }> = {
  hour: { spanMs: MINUTE_MS, count: 60 },
  day: { spanMs: 30 * MINUTE_MS, count: 48 },
  week: { spanMs: 180 * MINUTE_MS, count: 56 },
  month: { spanMs: 720 * MINUTE_MS, count: 60 },
}
const MAX_CHANGES = 100

export async function getAgentHistory(ctx: Context, agentId: string, range: HistoryRange): Promise<AgentHistory> {
  if ((await ctx.db.agent.count({ where: { id: agentId } })) === 0) throw notFound('agent', agentId)
  const { spanMs, count } = SPANS[range]
  const to = new Date((Math.floor(ctx.now().getTime() / spanMs) + 1) * spanMs)
  const from = new Date(to.getTime() - count * spanMs)
  const where = { agentId, type: 'agent.level_changed', at: { gte: from, lt: to } } as const
  const bounds = Array.from({ length: count + 1 }, (_, index) => new Date(from.getTime() + index * spanMs))
  const [events, parts] = await Promise.all([
    findEvents(ctx.db, [where.type], where, MAX_CHANGES),
    countSpans(ctx, bounds, agentId),
  ])
  const spans = groupBy(parts, ({ span }) => span)
  const total = events.length < MAX_CHANGES ? events.length : await ctx.db.auditEvent.count({ where })
  return {
    from: from.toISOString(),
    to: to.toISOString(),
    changes: events.reverse().map(({ id, at, actor, data }) => ({ id, at, actor, ...data })),
    earlier_changes: total - events.length,
    calls: bounds.slice(0, -1).map((at, index) => {
      const { calls = 0, unasked = 0, asked = 0 } = sumCounts(spans.get(index) ?? [])
      return { at: at.toISOString(), unasked, asked, denied: calls - unasked - asked }
    }),
  }
}
