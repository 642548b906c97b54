import type { Watch } from '../../bus.ts'
import type { Context } from '../../context.ts'
import type { Request } from '../../db/prisma/client.ts'

// `awaitedUntil` is a lease that the agent's polls renew. A request that is answered quickly costs no write for it.

/** How long an agent still counts as waiting after it asked, or after its poll ended. */
export const AWAITED_MS = 15_000
const RENEW_EARLY_MS = 10_000

type Awaited = Pick<Request, 'id' | 'agentId' | 'awaitedUntil'>

export const isAwaited = ({ awaitedUntil }: Pick<Request, 'awaitedUntil'>, now: Date): boolean =>
  awaitedUntil !== null && awaitedUntil > now

/** How many polls of this process wait for each request. */
const polls = new Map<string, number>()

async function setLease(ctx: Context, row: Awaited, ms: number): Promise<void> {
  const now = ctx.now()
  try {
    await ctx.sql`UPDATE requests SET awaited_until = ${new Date(now.getTime() + ms)} WHERE id = ${row.id} AND settled_at IS NULL`
    if (ms === 0 || !isAwaited(row, now)) ctx.notify('request', row.id, row.agentId)
  } catch (error) {
    // It is only a hint on a card, and must not fail the wait.
    ctx.log.debug({ err: error }, 'Could not note that an agent waits.')
  }
}

/** `watch.next`, on behalf of an agent that waits for `row`. With no time to wait it only notes that the agent looked. */
export async function awaitRequest(
  ctx: Context,
  row: Awaited,
  watch: Watch,
  ms: number,
  abort?: AbortSignal,
): Promise<void> {
  const dueMs = (row.awaitedUntil?.getTime() ?? 0) - RENEW_EARLY_MS - ctx.now().getTime()
  let renewal = dueMs <= 0 ? setLease(ctx, row, Math.max(0, ms) + AWAITED_MS) : undefined
  if (ms <= 0) return renewal
  const renew = (): void => {
    renewal = setLease(ctx, row, ms - dueMs + AWAITED_MS)
  }
  const timer = !renewal && dueMs < ms ? setTimeout(renew, dueMs) : undefined
  polls.set(row.id, (polls.get(row.id) ?? 0) + 1)
  await watch.next(ms, abort)
  clearTimeout(timer)
  const others = (polls.get(row.id) ?? 1) - 1
  if (others > 0) polls.set(row.id, others)
  else polls.delete(row.id)
  await renewal
  if (abort?.aborted && others === 0 && !ctx.stopping.aborted) await setLease(ctx, row, 0)
}
