import { nextMinute, paceAfterMessage, retryDelayMs } from '../../notify/timing.ts'
import type { SendError } from '../../notify/types.ts'
import type { Context } from '../../platform/context.ts'
import type { Channel, Delivery, Prisma } from '../../platform/prisma/client.ts'
import { retireChannel } from '../channels/change.ts'
import { hastenAlerts } from '../notifications/alerts.ts'
import { composeForPeople, composeForProgram } from './compose.ts'
import { send } from './send.ts'

const BATCH = 1000

async function mark(ctx: Context, ids: string[], data: Prisma.DeliveryUpdateManyMutationInput): Promise<void> {
  if (ids.length > 0) await ctx.db.delivery.updateMany({ where: { id: { in: ids }, status: 'pending' }, data })
}

async function recordAttempt(ctx: Context, deliveries: readonly Delivery[], failure: SendError | null): Promise<void> {
  const now = ctx.now().getTime()
  for (const before of new Set(deliveries.map(({ attempts }) => attempts))) {
    const ids = deliveries.filter(({ attempts }) => attempts === before).map(({ id }) => id)
    const delay = failure && retryDelayMs(before + 1)
    const dueAt = failure && delay ? new Date(now + Math.max(delay, failure.retryAfterMs)) : null
    const status = dueAt ? 'pending' : failure ? 'failed' : 'sent'
    await mark(ctx, ids, { status, dueAt, attempts: before + 1, error: failure?.message ?? null })
  }
  if (failure) await hastenAlerts(ctx, deliveries)
}

const isGone = ({ kind }: Channel, failure: SendError | null): boolean =>
  failure?.status === 410 || (kind === 'push' && failure?.status === 404)

/** Sends what is due on a channel whose lease this process holds. */
export async function runRound(ctx: Context, id: string): Promise<void> {
  const channel = await ctx.db.channel.findUnique({ where: { id } })
  if (!channel) return
  const where = { channelId: id, dueAt: { lte: ctx.now() } }
  const due = await ctx.db.delivery.findMany({ where, orderBy: { id: 'asc' }, take: BATCH })
  const forProgram = channel.kind === 'webhook'
  const { batches, stale, held } = forProgram ? composeForProgram(due) : await composeForPeople(ctx, due)
  await mark(ctx, stale, { status: 'skipped', dueAt: null, error: null })
  await mark(ctx, held, { dueAt: nextMinute(ctx.now()) })

  for (const { parcel, deliveries } of batches) {
    const failure = await send(ctx, channel, parcel)
    // Cut off by a shutdown, which is no fault of the receiver's. It goes again after the restart.
    if (ctx.bus.closed) return
    await recordAttempt(ctx, deliveries, failure)
    const now = ctx.now()
    const pace = forProgram ? { restUntil: now } : paceAfterMessage(channel.refilledAt, now)
    const restUntil = new Date(Math.max(pace.restUntil.getTime(), now.getTime() + (failure?.retryAfterMs ?? 0)))
    const data = { ...pace, restUntil, lastError: failure?.message ?? null }
    const { count } = await ctx.db.channel.updateMany({ where: { id, enabled: true }, data })
    if (isGone(channel, failure)) await retireChannel(ctx, channel)
    // After a failure the rest is composed afresh, since it may have waited long.
    if (failure || count === 0) return
  }
}
