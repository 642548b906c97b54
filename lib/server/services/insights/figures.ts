import type { Figures, Insights, InsightsQuery } from '../../../contract/insights.ts'
import { lastDays } from '../../../core/days.ts'
import type { Context } from '../../context.ts'
import { groupBy, type Part, sumCounts } from './count.ts'
import { countSpans } from './tallies.ts'

/** The time to answer at each fraction of all answers, where a sampled time stands for its share of them. */
function percentiles(parts: readonly Part[], answers: number, fractions: number[]): (number | null)[] {
  const shares = new Map<number, number>()
  for (const { waits, counts } of parts)
    for (const wait of waits) shares.set(wait, (shares.get(wait) ?? 0) + (counts.answers ?? 0) / waits.length)
  const sorted = Float64Array.from(shares.keys()).sort()
  const waitAt = (rank: number): number => {
    let passed = 0
    for (const wait of sorted) {
      passed += shares.get(wait) ?? 0
      if (passed > rank + 0.5) return wait
    }
    return 0
  }
  return fractions.map((fraction) => {
    if (answers === 0) return null
    const rank = fraction * (answers - 1)
    const [below, above] = [waitAt(Math.floor(rank)), waitAt(Math.ceil(rank))]
    return Math.round(below + (above - below) * (rank % 1))
  })
}

function figuresOf(parts: readonly Part[] = []): Figures {
  const { calls = 0, interruptions = 0, answers = 0, ...counts } = sumCounts(parts)
  const [median = null, p90 = null] = percentiles(parts, answers, [0.5, 0.9])
  return {
    calls,
    interruptions,
    interruptions_per_100_calls: calls > 0 ? Math.round((interruptions / calls) * 1000) / 10 : null,
    saved_by_grants: counts.saved_by_grants ?? 0,
    saved_by_levels: counts.saved_by_levels ?? 0,
    saved_by_memory: counts.saved_by_memory ?? 0,
    median_answer_ms: median,
    p90_answer_ms: p90,
    expiries: counts.expiries ?? 0,
  }
}

/** A call or request counts on the day that it was made. */
export async function getInsights(ctx: Context, query: InsightsQuery): Promise<Insights> {
  const days = lastDays(query.days, query.time_zone ?? query.utc_offset_minutes, ctx.now())
  const bounds = days.map(({ start }) => start)
  const parts = await countSpans(ctx, bounds, query.agent_id)
  const [byDay, byAgent] = [groupBy(parts, ({ span }) => span), groupBy(parts, ({ agentId }) => agentId)]
  const agents = await ctx.db.agent.findMany({
    where: { id: { in: [...byAgent.keys()] } },
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  })
  return {
    total: figuresOf(parts),
    by_day: days.slice(0, -1).map(({ day }, index) => ({ day, ...figuresOf(byDay.get(index)) })),
    by_agent: agents
      .map((agent) => ({ agent, ...figuresOf(byAgent.get(agent.id)) }))
      .sort((a, b) => b.interruptions - a.interruptions),
  }
}
