import type { Signal } from '../../contract/live.ts'
import type { Context } from '../context.ts'

const lookedAt = new WeakMap<Context, Date>()

/**
 * Signals what the clock alone has ended since the last look. Nothing is written at such a moment, so open pages would
 * not hear of it. A request's deadline is missing here because the sweep writes that down.
 */
export async function signalLapses(ctx: Context): Promise<void> {
  const now = ctx.now()
  const since = lookedAt.get(ctx)
  // A page reads everything again when it connects, so nothing is owed for a time when none was listening.
  if (since && ctx.bus.hasListeners) {
    const signals = await ctx.sql<Signal>`
      SELECT 'request' AS topic, request_id AS id FROM snoozes WHERE until > ${since} AND until <= ${now}
      UNION SELECT 'person', NULL FROM people WHERE away_until > ${since} AND away_until <= ${now}
      UNION SELECT 'grant', agent_id FROM grants WHERE ended_at IS NULL AND expires_at > ${since} AND expires_at <= ${now}
      UNION SELECT 'memory', NULL FROM memories WHERE expires_at > ${since} AND expires_at <= ${now}
      UNION SELECT 'invitation', NULL FROM links WHERE expires_at > ${since} AND expires_at <= ${now}`
    for (const signal of signals) ctx.bus.emit(signal)
  }
  lookedAt.set(ctx, now)
}
