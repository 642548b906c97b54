import type { JsonObject } from '../../contract/common.ts'
import type { EventType } from '../../contract/events.ts'
import type { Db } from '../../platform/database.ts'
import { newId } from '../../platform/ids.ts'
import { canonicalJson } from '../../proof/digest.ts'
import type { Cause } from '../actor.ts'

export interface NewEvent {
  type: EventType
  actor: Cause
  agentId?: string | undefined
  /** The person whom it concerns; by default the actor, if that is a person. */
  personId?: string | undefined
  session?: string | null | undefined
  requestId?: string | null | undefined
  scopes?: string[] | undefined
  /** The gate's decision, or the status that a request was settled with. */
  decision?: string | undefined
  data?: JsonObject | undefined
}

/** Writes events in the caller's transaction, so that a change and its record commit together or not at all. */
export async function recordEvents(db: Db, events: readonly NewEvent[], at: Date): Promise<void> {
  const rows = events.map(({ actor, ...event }) => {
    const fields = {
      id: newId('evt'),
      at: at.toISOString(),
      type: event.type,
      agent_id: event.agentId ?? null,
      person_id: event.personId ?? (actor.type === 'person' ? actor.id : null),
      session: event.session || null,
      request_id: event.requestId ?? null,
      scopes: event.scopes ?? [],
      decision: event.decision ?? null,
    }
    const body = {
      v: 1,
      ...fields,
      actor: { type: actor.type, id: actor.id, name: actor.name },
      data: event.data ?? {},
    }
    return { ...fields, body: canonicalJson(body) }
  })
  await db.$executeRaw`
    INSERT INTO audit_events SELECT * FROM json_populate_recordset(NULL::audit_events, ${JSON.stringify(rows)}::json)`
}
