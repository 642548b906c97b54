import type { EventDecision, EventEnvelope } from '../../../contract/audit.ts'
import type { JsonObject } from '../../../contract/common.ts'
import { EVENT_TEXT, type EventType, type NewEventData } from '../../../contract/events.ts'
import { canonicalJson } from '../../../core/proof/digest.ts'
import { setTextApart } from '../../../core/proof/event-text.ts'
import { mapJson } from '../../../core/proof/map-json.ts'
import { maskSecrets, maskTokens } from '../../../core/proof/mask.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import type { ActorOrSystem } from '../actor.ts'
import { scopeTerms } from './scope-terms.ts'

/** `data` may be left out where its type requires no field. */
type Content<T extends EventType> = { type: T } & (Record<string, never> extends NewEventData<T>
  ? { data?: NewEventData<T> }
  : { data: NewEventData<T> })

export type NewEvent = { [T in EventType]: Content<T> }[EventType] & {
  actor: ActorOrSystem
  agentId?: string | undefined
  /** The person whom it concerns; by default the actor, if that is a person. */
  personId?: string | undefined
  session?: string | null | undefined
  requestId?: string | null | undefined
  scopes?: string[] | undefined
  /** The gate's decision, or the status that a request was settled with. */
  decision?: EventDecision | undefined
}

/** The most that is kept of one text. The action's digest binds the whole of it. */
const MAX_TEXT_LENGTH = 16_000

function cutLongText(item: unknown): unknown {
  if (typeof item !== 'string' || item.length <= MAX_TEXT_LENGTH) return item
  // Both ends are kept: padding must not push the last command of a script out of the trail.
  const [start, end] = [item.slice(0, MAX_TEXT_LENGTH / 2), item.slice(-MAX_TEXT_LENGTH / 2)]
  return `${start}[${item.length - MAX_TEXT_LENGTH} characters cut]${end}`.replace(/\p{Surrogate}/gu, '\uFFFD')
}

type Body = EventEnvelope & { type: EventType; data: JsonObject }

function toBody(event: NewEvent, at: Date): Body {
  const { actor } = event
  return {
    v: event.type in EVENT_TEXT ? 2 : 1,
    id: newId('evt'),
    at: at.toISOString(),
    type: event.type,
    actor: { type: actor.type, id: actor.id, name: actor.name, via: actor.type === 'person' ? actor.via : undefined },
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

/** The body, which alone is hashed, its text, and the parts of it that filters read. */
function toRow(body: Body): JsonObject {
  const { id, at, type, actor, agent_id, person_id, session, request_id, scopes, decision, data } = body
  const actor_id = actor.type === 'person' && actor.id !== person_id ? actor.id : null
  const fields = EVENT_TEXT[type]
  const { sealed, text } = fields ? setTextApart(body, Object.keys(fields)) : { sealed: body, text: null }
  return {
    id,
    at,
    type,
    actor_id,
    agent_id,
    person_id,
    session,
    request_id,
    grant_id: data.grant_id ?? null,
    scopes,
    decision,
    body: canonicalJson(sealed),
    text,
  }
}

/** The CTEs that write `events`. `transact` runs them, so a change and its record commit together or not at all. */
export function eventWrites(events: readonly NewEvent[], at: Date): Prisma.Sql {
  const bodies = events.map((event) => toBody(event, at))
  const rows = bodies.map(toRow)
  const terms = bodies.flatMap(({ id, at, scopes, agent_id }) =>
    scopeTerms(scopes, agent_id ?? undefined).map((term) => ({ term, at, event_id: id })),
  )
  const written = Prisma.sql`
    events AS (
      INSERT INTO audit_events SELECT * FROM json_populate_recordset(NULL::audit_events, ${JSON.stringify(rows)}::json)
    )`
  if (terms.length === 0) return written
  return Prisma.sql`${written}, terms AS (
      INSERT INTO audit_scopes SELECT * FROM json_populate_recordset(NULL::audit_scopes, ${JSON.stringify(terms)}::json)
    )`
}
