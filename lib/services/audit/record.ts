import type { EventBody } from '../../contract/audit.ts'
import type { JsonObject } from '../../contract/common.ts'
import type { EventType } from '../../contract/events.ts'
import { newId } from '../../platform/ids.ts'
import { Prisma } from '../../platform/prisma/client.ts'
import { canonicalJson } from '../../proof/digest.ts'
import { mapJson } from '../../proof/map-json.ts'
import { maskSecrets, maskTokens } from '../../proof/mask.ts'
import type { Cause } from '../actor.ts'
import { scopeTerms } from './scope-terms.ts'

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

/** The most that is kept of one text. The action's digest binds the whole of it. */
const MAX_TEXT_LENGTH = 16_000

function cutLongText(item: unknown): unknown {
  if (typeof item !== 'string' || item.length <= MAX_TEXT_LENGTH) return item
  // Both ends are kept: padding must not push the last command of a script out of the trail.
  const [start, end] = [item.slice(0, MAX_TEXT_LENGTH / 2), item.slice(-MAX_TEXT_LENGTH / 2)]
  return `${start}[${item.length - MAX_TEXT_LENGTH} characters cut]${end}`.replace(/\p{Surrogate}/gu, '\uFFFD')
}

function toBody({ actor, ...event }: NewEvent, at: Date): EventBody {
  return {
    v: 1,
    id: newId('evt'),
    at: at.toISOString(),
    type: event.type,
    actor: { type: actor.type, id: actor.id, name: actor.name },
    agent_id: event.agentId ?? null,
    person_id: event.personId ?? (actor.type === 'person' ? actor.id : null),
    session: event.session ? maskTokens(event.session) : null,
    request_id: event.requestId ?? null,
    scopes: event.scopes?.map(maskTokens) ?? [],
    decision: event.decision ?? null,
    // Masked first, since a cut could leave half of a credential that no longer looks like one.
    data: mapJson(maskSecrets(event.data ?? {}), cutLongText) as JsonObject,
  }
}

/** The columns that filters read. They repeat parts of the body, which alone is hashed. */
function filterColumns({ v, actor, data, ...fields }: EventBody): JsonObject {
  return {
    ...fields,
    actor_id: actor.type === 'person' && actor.id !== fields.person_id ? actor.id : null,
    grant_id: typeof data.grant_id === 'string' ? data.grant_id : null,
  }
}

/** The CTEs that write `events`. `transact` runs them, so a change and its record commit together or not at all. */
export function eventWrites(events: readonly NewEvent[], at: Date): Prisma.Sql {
  const bodies = events.map((event) => toBody(event, at))
  const rows = bodies.map((body) => ({ ...filterColumns(body), body: canonicalJson(body) }))
  const terms = bodies.flatMap(({ id, scopes, agent_id }) =>
    scopeTerms(scopes, agent_id ?? undefined).map((term) => ({ term, at, event_id: id })),
  )
  return Prisma.sql`
    terms AS (
      INSERT INTO audit_scopes SELECT * FROM json_populate_recordset(NULL::audit_scopes, ${JSON.stringify(terms)}::json)
    ), events AS (
      INSERT INTO audit_events SELECT * FROM json_populate_recordset(NULL::audit_events, ${JSON.stringify(rows)}::json)
    )`
}
