import { ASKING_EVENTS, CHANNEL_EVENTS } from '../../../contract/channels.ts'
import type { JsonObject } from '../../../contract/common.ts'
import { type EventType, type NewEventData, topicOf } from '../../../contract/events.ts'
import { stringifyJson } from '../../../contract/json.ts'
import { maskTokens } from '../../../core/proof/mask.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { scopeNames } from '../../notify/message.ts'
import type { Payload } from '../../notify/types.ts'
import type { NewEvent } from './events.ts'

const CARRIED = new Set(CHANNEL_EVENTS)

/** What may be copied from an event's data. None of these holds free text. */
const DETAILS: { [T in EventType]?: (keyof NewEventData<T>)[] } = {
  'request.created': ['kind', 'dimension', 'urgency', 'risk_level', 'assignee_ids', 'expires_at'],
  'request.settled': ['kind', 'source', 'receipt_id'],
  'request.assigned': ['assignee_ids'],
  'request.escalated': ['assignee_ids'],
  'request.extended': ['expires_at'],
  'grant.ended': ['reason'],
  'agent.level_changed': ['from', 'to', 'cause', 'pinned'],
  'session.level_changed': ['from', 'to', 'cause', 'pinned'],
  'team.updated': ['paused'],
}

export function toPayload(
  event: Omit<NewEvent, 'data'> & { data?: JsonObject | undefined },
  at: Date,
  publicUrl: string,
): Payload {
  const { type, agentId, requestId } = event
  const data: JsonObject = event.data ?? {}
  const topic = topicOf(type)
  const subjects: JsonObject = { request: requestId, grant: data.grant_id, agent: agentId, person: event.personId }
  const page = requestId ? `requests/${requestId}` : agentId ? `agents/${agentId}` : 'audit'
  return {
    type,
    timestamp: at.toISOString(),
    data: {
      id: subjects[topic] ?? data.id,
      status: topic === 'request' ? (event.decision ?? 'pending') : undefined,
      request_id: requestId ?? undefined,
      grant_id: data.grant_id,
      agent_id: agentId,
      actor_id: event.actor.id,
      session: event.session ? maskTokens(event.session) : undefined,
      scopes: event.scopes && scopeNames(event.scopes),
      ...Object.fromEntries((DETAILS[type] ?? []).map((key) => [key, data[key]])),
      url: `${publicUrl}/${page}`,
    },
  }
}

/** Those who need no alert: they moved it themselves, or had it before and are sent no note. */
function alreadyAware({ type, actor, data }: NewEvent): string[] {
  if (type === 'request.created') return []
  const moved = type === 'request.assigned' || type === 'request.escalated'
  return [actor.id ?? [], moved && !data.comment ? data.previous_ids : []].flat()
}

/**
 * The CTEs that queue what `events` cause, in their own transaction: a delivery for each team channel that wants
 * the event, and an alert for each person whom a request now waits for.
 */
export function deliveryWrites(events: readonly NewEvent[], at: Date, publicUrl: string): Prisma.Sql | null {
  const rows = events
    .filter(({ type }) => CARRIED.has(type))
    .map((event) => ({
      id: newId('msg'),
      type: event.type,
      request_id: event.requestId,
      payload: stringifyJson(toPayload(event, at, publicUrl)),
      asks: ASKING_EVENTS.includes(event.type),
      aware: alreadyAware(event),
    }))
  if (rows.length === 0) return null
  // The lock passes over a channel that is being deleted, whose foreign key would otherwise fail the whole change.
  const queued = Prisma.sql`
    e AS (
      SELECT * FROM json_to_recordset(${stringifyJson(rows)}::json)
        AS e(id text, type text, request_id text, payload text, asks boolean, aware text[])
    ), queued AS (
      INSERT INTO deliveries (id, channel_id, type, request_id, payload, created_at, due_at)
      SELECT e.id || right(c.id, 8), c.id, e.type, e.request_id, e.payload, ${at}::timestamptz, ${at}::timestamptz
      FROM e JOIN channels c ON c.enabled AND NOT c.personal AND e.type = ANY (c.events)
      FOR KEY SHARE OF c
    )`
  if (!rows.some(({ asks }) => asks)) return queued
  return Prisma.sql`${queued}, alerted AS (
      INSERT INTO alerts (request_id, person_id, type, payload, due_at)
      SELECT e.request_id, p.id, e.type, e.payload, ${at}::timestamptz
      FROM e, unnest((SELECT CASE WHEN settled_at IS NULL THEN assignee_ids END FROM requests WHERE id = e.request_id)) p(id)
      WHERE e.asks AND p.id <> ALL (e.aware)
        AND EXISTS (SELECT 1 FROM channels WHERE enabled AND personal AND coalesce(person_id, p.id) = p.id)
      ON CONFLICT DO NOTHING
    )`
}
