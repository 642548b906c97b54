import type { Context } from '../../context.ts'
import { isDatabaseDown } from '../../db/database-errors.ts'
import { advanceAlerts } from '../notifications/alerts.ts'
import { runRound } from './round.ts'

/** How long a channel stays blocked after a process dies while sending on it. A live process renews its lease. */
const LEASE_MS = 4000
/** A message for people waits for a pause of this length, so that a burst becomes one message. */
const PAUSE_MS = 500
const LONGEST_WAIT_MS = 5000

/** The ids of the channels on which each process is sending. */
const sending = new WeakMap<Context, Set<string>>()

/** Leases each channel that has something to send, and renews the leases on `mine`. */
async function leaseChannels(ctx: Context, mine: string[]): Promise<string[]> {
  const now = ctx.now()
  const at = (ms: number): Date => new Date(now.getTime() + ms)
  if (mine.length > 0)
    await ctx.db.channel.updateMany({
      where: { id: { in: mine }, leasedUntil: { lt: at(LEASE_MS * 0.75) } },
      data: { leasedUntil: at(LEASE_MS) },
    })
  const leased = await ctx.sql<{ id: string }>`
    UPDATE channels SET leased_until = ${at(LEASE_MS)} WHERE id IN (
      SELECT id FROM channels c
      WHERE enabled AND rest_until <= ${now} AND (leased_until IS NULL OR leased_until <= ${now})
        AND id <> ALL (${mine}::text[])
        AND (
          SELECT min(due_at) <= ${at(-LONGEST_WAIT_MS)} OR max(due_at) <= ${at(-PAUSE_MS)}
            OR (c.kind = 'webhook' AND min(due_at) IS NOT NULL)
          FROM deliveries WHERE channel_id = c.id AND due_at <= ${now})
      FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id`
  return leased.map(({ id }) => id)
}

async function sendOn(ctx: Context, id: string, mine: Set<string>): Promise<void> {
  mine.add(id)
  try {
    await runRound(ctx, id)
    if (ctx.stopping.aborted) return
    await ctx.db.channel.updateMany({ where: { id }, data: { leasedUntil: null } })
    ctx.notify('channel', id)
  } catch (error) {
    if (!ctx.stopping.aborted && !isDatabaseDown(error))
      ctx.log.error({ err: error, channel: id }, 'A delivery failed.')
  } finally {
    mine.delete(id)
  }
}

/** Starts a round on each channel with something due, side by side, and returns when to look again. */
export async function dispatchDeliveries(ctx: Context): Promise<Date | null | undefined> {
  const mine = sending.get(ctx) ?? new Set()
  sending.set(ctx, mine)
  await advanceAlerts(ctx)
  for (const id of await leaseChannels(ctx, [...mine])) ctx.underway.add(sendOn(ctx, id, mine))
  // Their leases need renewing.
  if (mine.size > 0) return ctx.now()
  const [next] = await ctx.sql<{ at: Date | null }>`
    SELECT least(min(greatest(first.due_at, rest_until, leased_until)), (SELECT min(due_at) FROM alerts)) AS at
    FROM channels c, LATERAL (SELECT min(due_at) AS due_at FROM deliveries WHERE channel_id = c.id) first
    WHERE enabled AND first.due_at IS NOT NULL`
  return next?.at
}
