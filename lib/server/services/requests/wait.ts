import { LIMITS } from '../../../contract/common.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { closesAt, isOpen } from '../../../core/decisions/deadlines.ts'
import type { Context } from '../../context.ts'
import type { Actor } from '../actor.ts'
import { findRequest, type RequestRow } from '../records/request.ts'
import { awaitRequest } from './awaited.ts'
import { presentOne } from './present.ts'

/** A long poll's allowance: the milliseconds left, and none once the caller has gone or the server is stopping. */
export function timeLeft(ctx: Context, seconds: number, abort?: AbortSignal): () => number {
  const end = performance.now() + Math.min(seconds, LIMITS.waitSeconds) * 1000
  return () => (ctx.stopping.aborted || abort?.aborted ? 0 : Math.max(0, Math.floor(end - performance.now())))
}

async function read(ctx: Context, actor: Actor, id: string): Promise<{ row: RequestRow; open: boolean }> {
  const row = await findRequest(ctx.sql, actor, id)
  const open = isOpen(row, ctx.now())
  if (open || row.status !== 'pending') return { row, open }
  // A decision made just in time may be about to commit; wait for it before saying that nobody decided.
  await ctx.sql`SELECT 1 FROM requests WHERE id = ${id} FOR SHARE`
  return { row: await findRequest(ctx.sql, actor, id), open }
}

/** The request, as soon as it is settled or the wait is over. Meanwhile no database connection is held. */
export async function waitForRequest(
  ctx: Context,
  actor: Actor,
  id: string,
  seconds: number,
  abort?: AbortSignal,
): Promise<BeckonRequest> {
  const left = timeLeft(ctx, seconds, abort)
  const watch = ctx.bus.watch({ topic: 'request', id })
  try {
    for (;;) {
      const { row, open } = await read(ctx, actor, id)
      const isLast = !open || left() === 0
      const ms = isLast ? 0 : Math.min(left(), closesAt(row).getTime() - ctx.now().getTime())
      if (open && actor.type === 'agent' && !abort?.aborted) await awaitRequest(ctx, row, watch, ms, abort)
      else if (!isLast) await watch.next(ms, abort)
      if (isLast) return await presentOne(ctx, actor, row)
    }
  } finally {
    watch.close()
  }
}
