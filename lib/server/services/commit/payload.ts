import type { JsonObject } from '../../../contract/common.ts'
import { type EventType, type NewEventData, topicOf } from '../../../contract/events.ts'
import { maskTokens } from '../../../core/proof/mask.ts'
import { scopeNames } from '../../notify/message.ts'
import type { Payload } from '../../notify/types.ts'
import type { NewEvent } from './events.ts'

/** What may be copied from an event's data. None of these holds free text. */
const DETAILS: { [T in EventType]?: (keyof NewEventData<T>)[] } = {
  'request.created': ['kind', 'dimension', 'urgency', 'risk_level', 'assignee_ids', 'expires_at'],
  'request.settled': ['kind', 'source', 'receipt_id'],
  'request.assigned': ['assignee_ids'],
  'request.escalated': ['assignee_ids'],
  'request.extended': ['expires_at'],
  'grant.ended': ['reason'],
  'agent.level_changed': ['from', 'to', 'cause', 'pinned'],
  'team.updated': ['paused'],
}

export function toPayload(event: NewEvent, at: Date, publicUrl: string): Payload {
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
