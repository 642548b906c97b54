import { z } from 'zod'

/** Every kind of audit event: a topic, a dot, and what happened. */
export const EVENT_TYPES = [
  'request.created',
  'request.settled',
  'request.approval_added',
  'request.approvals_voided',
  'request.assigned',
  'request.escalated',
  'request.snoozed',
  'request.extended',
  'request.updated',
  'call.decided',
  'call.finished',
  'task.finished',
  'grant.created',
  'grant.shortened',
  'grant.revoked',
  'grant.ended',
  'session.started',
  'session.ended',
  'agent.created',
  'agent.updated',
  'agent.level_changed',
  'agent.key_rotated',
  'agent.key_revoked',
  'agent.stopped',
  'person.joined',
  'person.updated',
  'person.signed_in',
  'person.sign_in_failed',
  'person.signed_out',
  'person.password_changed',
  'person.reset_offered',
  'invitation.created',
  'invitation.revoked',
  'token.created',
  'token.revoked',
  'memory.kept',
  'memory.updated',
  'memory.forgotten',
  'rule.created',
  'rule.updated',
  'rule.deleted',
  'team.updated',
  'team.restored',
  'team.access_confirmed',
  'key.rotated',
  'channel.created',
  'channel.updated',
  'channel.deleted',
] as const
export const eventTypeSchema = z.enum(EVENT_TYPES)
export type EventType = z.infer<typeof eventTypeSchema>

type TopicOf<T> = T extends `${infer Name}.${string}` ? Name : never
export type Topic = TopicOf<EventType>
export const topicOf = (type: EventType): Topic => type.slice(0, type.indexOf('.')) as Topic

export const eventActorSchema = z.object({
  type: z.enum(['person', 'agent', 'system']),
  id: z.string().nullable(),
  name: z.string(),
})
