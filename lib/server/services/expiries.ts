import type { Topic } from '../../contract/live.ts'
import type { Context } from '../context.ts'

export const EXPIRING: Topic[] = ['request', 'grant', 'memory', 'invitation', 'token']

const lookedAt = new WeakMap<Context, Date>()

/**
 * Signals what has expired since the last run, and returns when the next thing will. Nothing is written at such a
 * moment, so open pages would not hear of it. Every process runs this, so each tells only its own listeners.
 */
export async function signalExpiries(ctx: Context): Promise<Date | undefined> {
  const now = ctx.now()
  const since = lookedAt.get(ctx) ?? now
  // Naming every agent lets the index pass over the grants that expired long ago.
  const rows = await ctx.sql<{ topic: Topic; id: string; agent_id: string | null; at: Date }>`
    WITH ending (topic, id, agent_id, at) AS (
      SELECT 'request', request_id, NULL, until FROM snoozes WHERE until > ${since}
      UNION ALL SELECT 'request', id, agent_id, awaited_until FROM requests
        WHERE settled_at IS NULL AND awaited_until > ${since}
      UNION ALL SELECT 'grant', id, agent_id, expires_at FROM grants
        WHERE agent_id = ANY (ARRAY(SELECT id FROM agents)) AND ended_at IS NULL AND expires_at > ${since}
      UNION ALL SELECT 'memory', id, NULL, expires_at FROM memories WHERE expires_at > ${since}
      UNION ALL SELECT 'invitation', id, NULL, expires_at FROM links WHERE expires_at > ${since}
      UNION ALL SELECT 'token', id, NULL, expires_at FROM tokens WHERE expires_at > ${since})
    SELECT * FROM ending WHERE at <= ${now} UNION ALL (SELECT * FROM ending WHERE at > ${now} ORDER BY at LIMIT 1)`
  lookedAt.set(ctx, now)
  for (const { topic, id, agent_id, at } of rows)
    if (at <= now) ctx.bus.emit({ topic, id, agent_id: agent_id ?? undefined })
  return rows.find(({ at }) => at > now)?.at
}
