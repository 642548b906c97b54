import type { Context } from '../../context.ts'
import type { Channel, Delivery } from '../../db/prisma/client.ts'
import {
  type Allowance,
  isNtfySh,
  ntfyShAllowance,
  paceAfterMessage,
  restAfterFailure,
  retryDelayMs,
} from '../../notify/timing.ts'
import { RefusedError, type SendError } from '../../notify/types.ts'
import { retireChannel } from '../channels/change.ts'
import { hastenAlerts } from '../notifications/alerts.ts'
import { compose, updatePending } from './compose.ts'
import { send } from './send.ts'

const MAX_PER_ROUND = 1000

async function recordAttempt(ctx: Context, deliveries: readonly Delivery[], failure: SendError | null): Promise<void> {
  const now = ctx.now().getTime()
  const refusal = failure instanceof RefusedError ? failure : null
  for (const before of new Set(deliveries.map(({ attempts }) => attempts))) {
    const rows = deliveries.filter(({ attempts }) => attempts === before)
    const delay = failure && !refusal?.final && retryDelayMs(before + 1)
    const dueAt = failure && delay ? new Date(now + Math.max(delay, restAfterFailure(failure, before + 1))) : null
    const status = dueAt ? 'pending' : failure ? 'failed' : 'sent'
    await updatePending(ctx, rows, {
      status,
      dueAt,
      attempts: before + 1,
      error: failure?.message ?? null,
      refused: failure ? refusal?.refused : [],
    })
  }
  if (failure) await hastenAlerts(ctx, deliveries)
}

const isGone = ({ kind }: Channel, failure: SendError | null): boolean =>
  failure?.status === 410 || (kind === 'push' && failure?.status === 404)

async function allowanceOf(ctx: Context, { url, secret }: Channel): Promise<Allowance | undefined> {
  // With an account the limit differs, and a 429 says when it is reached.
  if (!isNtfySh(url) || secret) return undefined
  const channels = await ctx.db.channel.findMany({ where: { kind: 'ntfy', enabled: true, secret: null } })
  return ntfyShAllowance(Math.max(1, channels.filter((each) => isNtfySh(each.url)).length))
}

/** Sends what is due on a channel whose lease this process holds. */
export async function runRound(ctx: Context, id: string): Promise<void> {
  const channel = await ctx.db.channel.findUnique({ where: { id } })
  if (!channel) return
  const where = { channelId: id, dueAt: { lte: ctx.now() } }
  const due = await ctx.db.delivery.findMany({ where, orderBy: { id: 'asc' }, take: MAX_PER_ROUND })
  const messages = await compose(ctx, channel, due)
  const allowance = await allowanceOf(ctx, channel)

  for (const { deliveries, ...outgoing } of messages) {
    const failure = await send(ctx, channel, outgoing)
    // Cut off by a shutdown, which is no fault of the receiver's. It goes again after the restart.
    if (ctx.stopping.aborted) return
    await recordAttempt(ctx, deliveries, failure)
    const now = ctx.now()
    const pace = channel.kind === 'webhook' ? { restUntil: now } : paceAfterMessage(channel.refilledAt, now, allowance)
    const attempts = Math.max(...deliveries.map((each) => each.attempts)) + 1
    const restUntil = new Date(
      Math.max(pace.restUntil.getTime(), now.getTime() + (failure ? restAfterFailure(failure, attempts) : 0)),
    )
    const data = { ...pace, restUntil, lastError: failure?.message ?? null }
    const { count } = await ctx.db.channel.updateMany({ where: { id, enabled: true }, data })
    if (isGone(channel, failure)) await retireChannel(ctx, channel)
    // After a failure the rest is composed afresh, since it may have waited long.
    if (failure || count === 0) return
  }
}
