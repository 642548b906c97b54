import { setImmediate } from 'node:timers/promises'
import type { Level } from '../../../contract/common.ts'
import type { Call } from '../../../contract/gate.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Context } from '../../context.ts'
import type { Session } from '../../db/prisma/client.ts'
import { readBody, type StoredEvent } from '../audit/body.ts'

/** A call as it first came to the gate, with credentials masked. */
export interface PastCall {
  callId: string
  call: Call
  summary: string
  digest: string
  at: Date
  level: Level
  session: Session
  grantIds: string[]
  /** Whether a person had approved this very action beforehand. */
  approved: boolean
}

/** Few enough that the gate is never kept waiting for long. */
const BATCH = 200
/** Refusals that no policy has a say in. */
const BEYOND_POLICY = ['paused', 'session_ended']

interface Stored {
  agent_id: string
  call_id: string
  session_id: string
  declared: string
  facts: string | null
  created_at: Date
}

/** A call that was put to a person has its facts in its request. */
function findStored(ctx: Context, agentIds: string[], callIds: string[]): Promise<Stored[]> {
  return ctx.sql`
    SELECT c.agent_id, c.call_id, c.session_id, c.declared, c.created_at,
      coalesce(c.facts, r.findings::json ->> 'facts') AS facts
    FROM unnest(${agentIds}::text[], ${callIds}::text[]) AS wanted (agent_id, call_id)
      JOIN calls c USING (agent_id, call_id) LEFT JOIN requests r ON r.id = c.request_id`
}

/** The calls since a time, oldest first. The trail has their arguments, and their rows what the runner declared. */
export async function* pastCalls(ctx: Context, since: Date, abort: AbortSignal): AsyncGenerator<PastCall> {
  const until = ctx.now()
  const sessions = new Map<string, Session>()
  for (let last = { at: since, id: '' }; !abort.aborted && !ctx.stopping.aborted; await setImmediate()) {
    const rows = await ctx.sql<{ id: string; at: Date; agent_id: string } & StoredEvent>`
      SELECT id, at, agent_id, body, text FROM audit_events
      WHERE type = 'call.decided' AND (at, id) > (${last.at}, ${last.id}) AND at <= ${until}
      ORDER BY at, id LIMIT ${BATCH}`
    const events = rows.map((row) => ({ row, event: readBody<'call.decided'>(row) }))
    const found = await findStored(
      ctx,
      rows.map(({ agent_id }) => agent_id),
      events.map(({ event }) => event.data.call_id),
    )
    const stored = new Map(found.map((each) => [`${each.agent_id} ${each.call_id}`, each]))
    const unknown = [...new Set(found.map(({ session_id }) => session_id))].filter((id) => !sessions.has(id))
    if (unknown.length > 0)
      for (const session of await ctx.db.session.findMany({ where: { id: { in: unknown } } }))
        sessions.set(session.id, { ...session, hasReadSecret: false })

    for (const { row, event } of events) {
      const { call_id, tool, args, cwd, summary, action_digest, level, grant_ids, rule } = event.data
      const first = stored.get(`${row.agent_id} ${call_id}`)
      const session = first && sessions.get(first.session_id)
      if (!session) continue
      if (event.decision === 'allow' && event.scopes.some((scope) => /^secret\.read(?::|$)/.test(scope)))
        sessions.set(session.id, { ...session, hasReadSecret: true })
      if (first.created_at < row.at || !args || BEYOND_POLICY.includes(rule)) continue
      const facts = first.facts ? parseJson(first.facts) : undefined
      const call = { tool, args, cwd, facts, ...(parseJson(first.declared) as Partial<Call>) }
      yield {
        callId: call_id,
        call,
        summary,
        digest: action_digest,
        at: row.at,
        level,
        session,
        grantIds: grant_ids,
        approved: rule === 'approval',
      }
    }
    const end = rows[BATCH - 1]
    if (!end) return
    last = end
  }
}
