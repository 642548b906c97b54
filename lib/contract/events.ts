import { z } from 'zod'
import { invitationSchema, signInMethodSchema } from './accounts.ts'
import { agentChangeSchema, agentSchema, levelCauseSchema, policySchema } from './agents.ts'
import { ERASED, jsonObjectSchema, levelSchema, riskSchema } from './common.ts'
import { pushSchema } from './facts.ts'
import { grantEndReasonSchema, grantSchema, viaSchema } from './grants.ts'
import { personSchema } from './people.ts'
import { capsSchema } from './policy.ts'
import { callOutcomeSchema } from './receipts.ts'
import { approvalSchema, memoryKindSchema, requestSchema, resultSchema } from './requests.ts'
import { unconfirmedSchema } from './restore.ts'
import { teamSchema, toolRuleSchema } from './team.ts'

const fields = z.strictObject
/** Any text at all, since what is stored may have been masked or cut. */
const text = z.string()
const texts = z.array(text)
/** A field that every writer must give, and that older events lack. */
const added = <T>(schema: z.ZodType<T, T>): z.ZodType<T | undefined, T> => schema.optional() as z.ZodType<T, T>

const { kind, dimension, urgency, reason, route_reason } = requestSchema.shape
const nothing = fields({})
const move = fields({ assignee_ids: texts, previous_ids: texts, reason: route_reason, comment: text.optional() })
const finish = fields({ ok: z.boolean(), outcome: added(callOutcomeSchema), error: text.nullish() })
const grantLimits = grantSchema.pick({ expires_at: true, max_uses: true }).extend({ grant_id: text })
const grantEnd = fields({ grant_id: text, reason: grantEndReasonSchema })
const agent = agentSchema
  .pick({ name: true, owner_id: true, level: true, max_level: true })
  .extend(agentSchema.pick({ pinned: true, paused: true }).shape)
  .extend({ policy: policySchema.partial({ tighten: true }) })
const levelChange = fields({
  from: levelSchema,
  to: levelSchema,
  pinned: z.boolean(),
  cause: levelCauseSchema,
  detail: text,
})
const memory = fields({
  memory_id: text,
  kind: memoryKindSchema,
  topic: text,
  value_digest: text,
  expires_at: text.nullable(),
})
const phone = fields({ phone_id: text, name: text })
const slackLink = fields({ name: text, workspace_id: text, user_id: text })
const passkey = fields({ passkey_id: text, name: text, host: text, fingerprint: text })
/** The channel as the API shows it. That schema lists event types, so it cannot be used here. */
const channel = z.looseObject({ id: text, name: text })

/** The `data` of each type of audit event. A type is a topic, a dot, and what happened. */
export const EVENT_DATA = {
  'request.created': fields({ kind, dimension, urgency, reason, question: text, expires_at: text }).extend({
    topic: text.optional(),
    why: text.optional(),
    action: fields({ tool: text, args: jsonObjectSchema, cwd: text.optional() }).optional(),
    action_digest: text.optional(),
    risk_level: riskSchema.optional(),
    assignee_ids: texts,
  }),
  'request.settled': fields({ kind, question: text, source: resultSchema.shape.provenance.shape.source }).extend(
    fields({ value: z.unknown(), comment: text, receipt_id: text, grant_id: text })
      .extend({ args: jsonObjectSchema.nullable(), summary: text })
      .partial().shape,
  ),
  'request.approval_added': approvalSchema.omit({ passkey: true }),
  'request.approvals_voided': fields({ reason: z.enum(['authority_lost', 'edited', 'unsigned']) }),
  'request.assigned': move,
  'request.escalated': move,
  'request.snoozed': fields({ until: text.nullable() }),
  'request.extended': fields({ expires_at: text }),
  'request.updated': fields({ question: text, risk_level: riskSchema.nullable(), approvals_required: z.int() })
    .partial()
    .extend({ reason: z.enum(['rules', 'late_decision']) }),
  'request.erased': fields({
    reason: z.enum(['asked', 'retention']),
    memory_ids: texts,
    sealed_whole: z.int(),
  }),
  'call.erased': fields({ before: text, events: z.int() }),
  'call.decided': fields({ call_id: text, tool: text, summary: text, rule: text, reason: text }).extend({
    args: jsonObjectSchema.optional(),
    cwd: text.optional(),
    action_digest: text,
    risk_level: riskSchema,
    level: levelSchema,
    grant_ids: texts,
    tool_rule_ids: texts.optional(),
    pushes: z.array(pushSchema).optional(),
  }),
  'call.finished': finish.extend({ call_id: text, summary: text, pushes: z.array(pushSchema).optional() }),
  'task.finished': finish.extend({ task_id: text }),
  'grant.created': grantSchema
    .pick({ lasts: true, receipt_id: true, action_digest: true, granted_by: true })
    .extend(grantLimits.shape),
  'grant.shortened': grantLimits,
  'grant.revoked': grantEnd,
  'grant.ended': grantEnd,
  'session.started': fields({ root: text.nullable() }),
  'session.ended': fields({ reason: z.enum(['told', 'idle', 'key_revoked']) }),
  'session.level_changed': levelChange,
  'session.paused': nothing,
  'session.resumed': nothing,
  'session.message_sent': fields({ message_id: text, digest: text }),
  'agent.created': agent,
  'agent.updated': agent.extend({ changes: agentChangeSchema }),
  'agent.level_changed': levelChange,
  'agent.key_rotated': nothing,
  'agent.key_revoked': nothing,
  'agent.stopped': fields({ name: text, owner: text }),
  'person.joined': personSchema
    .pick({ name: true, email: true, role: true, authority: true })
    .extend(fields({ first_admin: z.boolean(), invitation_id: text, invited_by: text.nullable() }).partial().shape),
  'person.updated': fields({
    name: text,
    changes: z.record(text, fields({ from: z.unknown(), to: z.unknown() })).optional(),
    notifications: jsonObjectSchema.optional(),
  }),
  'person.signed_in': fields({ method: added(signInMethodSchema) }),
  'person.sign_in_failed': fields({
    name: text,
    failures: z.int(),
    address: text.nullish(),
    known_device: z.boolean(),
  }),
  'person.signed_out': nothing,
  'person.password_changed': fields({ link_id: text.optional() }),
  'person.reset_offered': fields({ link_id: text }),
  'person.phone_paired': phone,
  'person.phone_revoked': phone,
  'person.passkey_added': passkey.extend({ by: z.enum(['sign_in', 'passkey', 'code']) }),
  'person.passkey_removed': passkey,
  'person.passkey_offered': fields({ name: text, lost: z.boolean() }),
  'person.slack_linked': slackLink,
  'person.slack_unlinked': slackLink,
  'invitation.created': invitationSchema,
  'invitation.revoked': invitationSchema,
  'token.created': fields({ token_id: text, name: text, expires_at: added(text.nullable()) }),
  'token.revoked': fields({ token_id: text, name: text }),
  'memory.kept': memory,
  'memory.updated': memory,
  'memory.forgotten': memory,
  'rule.created': toolRuleSchema,
  'rule.updated': toolRuleSchema,
  'rule.deleted': toolRuleSchema,
  'team.updated': teamSchema.extend({
    paused_by_admin: added(z.boolean()),
    passkey_required: added(z.boolean()),
    retention_days: added(z.int().nullable()),
    changes: teamSchema.partial(),
  }),
  'team.policy_applied': fields({ changes: texts, new_agents: policySchema.partial(), caps: capsSchema }),
  'team.passwords_turned_off': nothing,
  'team.passwords_turned_on': nothing,
  'team.restored': fields({
    backup_made_at: text.optional(),
    grants_ended: z.int(),
    requests_cancelled: z.int(),
    unconfirmed: added(z.int()),
  }),
  'team.access_confirmed': unconfirmedSchema,
  'key.rotated': fields({ kid: text, previous_kid: text }),
  'channel.created': channel,
  'channel.updated': channel,
  'channel.deleted': channel,
}

export type EventType = keyof typeof EVENT_DATA
export const EVENT_TYPES = Object.keys(EVENT_DATA) as EventType[]
export const eventTypeSchema = z.enum(EVENT_TYPES)

/** What a writer gives. */
export type NewEventData<T extends EventType> = z.input<(typeof EVENT_DATA)[T]>
/** What a reader finds: checking `type` narrows `data`. */
export type EventContent<T extends EventType = EventType> = {
  [Type in T]: { type: Type; data: z.output<(typeof EVENT_DATA)[Type]> }
}[T]

const FINISH_TEXT = { error: undefined }
const MOVE_TEXT = { comment: undefined }
const LEVEL_TEXT = { detail: ERASED }
const MEMORY_TEXT = { topic: ERASED, value_digest: ERASED }

/** The fields that may hold what an agent or a person wrote, and what each reads as once it has been erased. */
export const EVENT_TEXT: { [T in EventType]?: { [Field in keyof NewEventData<T>]?: unknown } } = {
  'request.created': { question: ERASED, topic: undefined, why: undefined, action: undefined },
  'request.settled': { question: ERASED, value: undefined, comment: undefined, args: undefined, summary: undefined },
  'request.approval_added': { args: null, grant: null, comment: null },
  'request.approvals_voided': {},
  'request.assigned': MOVE_TEXT,
  'request.escalated': MOVE_TEXT,
  'request.snoozed': {},
  'request.extended': {},
  'request.updated': { question: ERASED },
  'call.decided': { summary: ERASED, reason: ERASED, args: undefined, cwd: undefined, pushes: undefined },
  'call.finished': { ...FINISH_TEXT, summary: ERASED, pushes: undefined },
  'task.finished': FINISH_TEXT,
  'session.level_changed': LEVEL_TEXT,
  'agent.level_changed': LEVEL_TEXT,
  'memory.kept': MEMORY_TEXT,
  'memory.updated': MEMORY_TEXT,
  'memory.forgotten': MEMORY_TEXT,
}

export const topicOf = (type: EventType): string => type.slice(0, type.indexOf('.'))

export const eventActorSchema = z.object({
  type: z.enum(['person', 'agent', 'system']),
  id: z.string().nullable(),
  name: z.string(),
  via: viaSchema.optional(),
})
