import { setImmediate as letOthersRun } from 'node:timers/promises'
import { DAY_MS } from '../../../contract/common.ts'
import { MOST_DAYS } from '../../../contract/insights.ts'
import { QUARTER_MS } from '../../../core/days.ts'
import type { Context } from '../../context.ts'
import { Prisma, type Tally } from '../../db/prisma/client.ts'
import {
  type Counts,
  countCalls,
  countRequests,
  countRows,
  firstSlice,
  groupBy,
  madeIn,
  ofAgent,
  type Part,
  type Range,
  spanOf,
  sumCounts,
} from './count.ts'

/** A row is dated before it commits, so the latest are left until no more can appear among them. */
const SETTLING_MS = 120_000
const SAMPLE = 25

/** Sorts the waits into `SAMPLE` groups of equal size, and keeps the median of each. */
function sample(waits: number[]): number[] {
  if (waits.length <= SAMPLE) return waits
  const sorted = waits.toSorted((a, b) => a - b)
  return Array.from({ length: SAMPLE }, (_, index) => sorted[Math.floor(((index + 0.5) * waits.length) / SAMPLE)] ?? 0)
}

/** A tally for each agent that did something in `range`. What is still open is named, and left for readers to count. */
async function tally(ctx: Context, range: Range): Promise<(Tally & { counts: Counts })[]> {
  const open = await ctx.db.request.findMany({
    where: { settledAt: null, kind: { not: 'turn' }, createdAt: { gte: range.from, lt: range.to } },
    select: { id: true, agentId: true },
  })
  const others = Prisma.sql`${madeIn(range)} AND id <> ALL (${open.map(({ id }) => id)}::text[])`
  const parts = [
    ...(await countCalls(ctx, madeIn(range), [range.from])),
    ...(await countRequests(ctx, others, [range.from])),
  ]
  const byAgent = groupBy(parts, ({ agentId }) => agentId)
  return [...new Set([...parts, ...open].map(({ agentId }) => agentId))].map((agentId) => ({
    at: range.from,
    until: range.to,
    agentId,
    counts: sumCounts(byAgent.get(agentId) ?? []),
    waits: sample(byAgent.get(agentId)?.flatMap(({ waits }) => waits) ?? []),
    openIds: open.filter((request) => request.agentId === agentId).map(({ id }) => id),
  }))
}

async function talliedRange(ctx: Context): Promise<Range | null> {
  const [range] = await ctx.sql<Range>`
    SELECT (SELECT min(at) FROM tallies) AS "from", until AS "to" FROM tallies ORDER BY at DESC LIMIT 1`
  return range ?? null
}

async function tallyNew(ctx: Context): Promise<void> {
  const now = ctx.now().getTime()
  const [oldest, latest] = [new Date(now - (MOST_DAYS + 1) * DAY_MS), new Date(now - SETTLING_MS)]
  let done = await talliedRange(ctx)
  // Tallies cover one unbroken range, so history that appears before it means starting again.
  if (done && (await firstSlice(ctx, { from: oldest, to: done.from }))) {
    await ctx.db.tally.deleteMany()
    done = null
  }
  for (let from = done?.to ?? oldest; !ctx.stopping.aborted; await letOthersRun()) {
    const slice = await firstSlice(ctx, { from, to: latest })
    if (!slice) return
    const quarterEnd = (Math.floor(slice.from.getTime() / QUARTER_MS) + 1) * QUARTER_MS
    from = new Date(Math.min(quarterEnd, slice.to.getTime()))
    if (from >= latest) return
    await ctx.db.tally.createMany({ data: await tally(ctx, { from: slice.from, to: from }), skipDuplicates: true })
  }
}

async function tallySettled(ctx: Context): Promise<void> {
  const ranges = await ctx.sql<Range>`
    SELECT DISTINCT at AS "from", until AS "to" FROM tallies
    WHERE open_ids <> '{}' AND NOT EXISTS (SELECT FROM requests WHERE id = ANY (open_ids) AND settled_at IS NULL)`
  for (const range of ranges) {
    if (ctx.stopping.aborted) return
    for (const { at, agentId, ...data } of await tally(ctx, range))
      await ctx.db.tally.updateMany({ where: { at, agentId }, data })
    await letOthersRun()
  }
}

/** The job that keeps Insights as quick on a long history as on a short one. */
export async function tallyHistory(ctx: Context): Promise<void> {
  await tallyNew(ctx)
  await tallySettled(ctx)
}

async function readTallies(ctx: Context, range: Range, starts: Date[], agentId?: string): Promise<Part[]> {
  const parts: Part[][] = []
  for (let from = range.from.getTime(); from < range.to.getTime(); from += DAY_MS) {
    const to = new Date(Math.min(from + DAY_MS, range.to.getTime()))
    const tallies = await ctx.sql<{ part: string }>`
      SELECT json_build_object('agentId', agent_id, 'span', ${spanOf('at', starts)}, 'counts', counts,
        'waits', waits, 'openIds', open_ids)::text AS part
      FROM tallies WHERE at >= ${new Date(from)} AND at < ${to} ${ofAgent(agentId)}`
    const day = tallies.map(({ part }): Part & Pick<Tally, 'openIds'> => JSON.parse(part))
    const ids = day.flatMap(({ openIds }) => openIds)
    parts.push(day, ids.length > 0 ? await countRequests(ctx, Prisma.sql`id = ANY (${ids}::text[])`, starts) : [])
    await letOthersRun()
  }
  return parts.flat()
}

/** What agents did between each of `bounds` and the next: from tallies as far as they reach, and the rest from rows. */
export async function countSpans(ctx: Context, bounds: Date[], agentId?: string): Promise<Part[]> {
  const times = bounds.map((bound) => bound.getTime())
  const [from, to] = [new Date(Math.min(...times)), new Date(Math.max(...times))]
  const tallied = times.every((time) => time % QUARTER_MS === 0) && (await talliedRange(ctx))
  if (!tallied || tallied.to <= from || tallied.from >= to) return countRows(ctx, { from, to }, bounds, agentId)
  const inner = { from: new Date(Math.max(+tallied.from, +from)), to: new Date(Math.min(+tallied.to, +to)) }
  return [
    await countRows(ctx, { from, to: inner.from }, bounds, agentId),
    await readTallies(ctx, inner, bounds, agentId),
    await countRows(ctx, { from: inner.to, to }, bounds, agentId),
  ].flat()
}
