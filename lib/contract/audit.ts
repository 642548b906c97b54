import { z } from 'zod'
import { policySchema } from './agents.ts'
import {
  DAY_SECONDS,
  jsonObjectSchema,
  levelSchema,
  namedSchema,
  pageOf,
  pageQuery,
  searchSchema,
  timestampSchema,
} from './common.ts'
import { type EventContent, type EventType, eventActorSchema, eventTypeSchema } from './events.ts'
import { decisionSchema } from './gate.ts'
import { grantSchema } from './grants.ts'
import { ADMINS, operation, PEOPLE } from './operation.ts'
import { requestSchema, statusSchema } from './requests.ts'
import { timeFilterSchema } from './time.ts'

const eventDecisionSchema = z.enum([...decisionSchema.shape.decision.options, ...statusSchema.options])
export const EVENT_DECISIONS = eventDecisionSchema.options
export type EventDecision = z.infer<typeof eventDecisionSchema>

/** The part of an event that is hashed. Its `data` is left open here, so that the API gives it whole. */
const eventBodySchema = z.object({
  v: z.literal([1, 2]).describe('2 where its text can be erased.'),
  id: z.string(),
  at: timestampSchema,
  type: eventTypeSchema,
  actor: eventActorSchema,
  agent_id: z.string().nullable(),
  person_id: z.string().nullable(),
  session: z.string().nullable(),
  request_id: z.string().nullable(),
  scopes: z.array(z.string()),
  decision: eventDecisionSchema
    .nullable()
    .describe('The gate’s decision, or the status that a request was settled with.'),
  data: jsonObjectSchema.describe('What else the event records, with credentials masked and very long texts cut.'),
  erased: z.literal(true).optional().describe('Its text, and the resources of its scopes, are gone.'),
})
export type EventEnvelope = Omit<z.infer<typeof eventBodySchema>, keyof EventContent>
export type EventBody<T extends EventType = EventType> = EventEnvelope & EventContent<T>

const auditEventSchema = eventBodySchema.extend({
  seq: z.int().nullable().describe('Its place in the chain; null for the moment before it is sealed.'),
  hash: z.string().nullable(),
  agent_name: z.string().nullable().describe('As it is now.'),
  allowed_by: z
    .array(grantSchema.pick({ receipt_id: true, granted_by: true }).extend({ grant_id: z.string() }))
    .describe('For an allowed call: the grants that it used, and who gave them.'),
})
export type AuditEvent = Omit<z.infer<typeof auditEventSchema>, keyof EventContent> & EventContent

const END_OF_DAY = DAY_SECONDS * 1000 - 1

const filterText = z.string().max(4096).optional()
const auditFilterSchema = z.object({
  q: searchSchema.optional(),
  agent_id: filterText,
  person_id: filterText.describe('What this person did, and what was done to them.'),
  session: filterText,
  scope: filterText.describe('A scope, a name alone, a family such as `git.*`, or a folder with all that is under it.'),
  decision: eventDecisionSchema.optional(),
  type: eventTypeSchema.optional(),
  request_id: filterText,
  grant_id: filterText,
  from: timeFilterSchema(0).optional().describe('The earliest time or day, included.'),
  to: timeFilterSchema(END_OF_DAY).optional().describe('The latest time or day, included.'),
})
export type AuditFilter = z.output<typeof auditFilterSchema>
export type AuditFilterInput = z.input<typeof auditFilterSchema>
export const AUDIT_FILTERS = auditFilterSchema.keyof().options

export const listEvents = operation({
  method: 'GET',
  path: '/audit',
  who: PEOPLE,
  summary: 'List audit events',
  query: auditFilterSchema.extend({ order: z.enum(['newest', 'oldest']).default('newest'), ...pageQuery }),
  response: pageOf(auditEventSchema as z.ZodType<AuditEvent>),
})

export const exportEvents = operation({
  method: 'GET',
  path: '/audit/export',
  who: PEOPLE,
  summary: 'Export the trail: whole and signed as JSON Lines, or filtered as CSV',
  query: auditFilterSchema.extend({ format: z.enum(['jsonl', 'csv']).default('jsonl') }),
  response: z.looseObject({ kind: z.enum(['event', 'checkpoint', 'end']), seq: z.int(), hash: z.string() }),
  streams: ['application/x-ndjson', 'text/csv'],
})

const chainCheckSchema = z.object({
  ok: z
    .boolean()
    .describe('Whether the events from `from` to `to` are as they were signed. It says nothing of others.'),
  from: z.int(),
  to: z.int(),
  sealed: z.int().describe('How many events the chain holds.'),
  unsealed_since: timestampSchema.nullable().describe('The time of the oldest event that is not yet in the chain.'),
  fault: z.object({ seq: z.int(), problem: z.string() }).nullable(),
})
export type ChainCheck = z.infer<typeof chainCheckSchema>

export const checkChain = operation({
  method: 'GET',
  path: '/audit/chain',
  who: PEOPLE,
  summary: 'Verify a stretch of the chain: the newest events, or some thousands after `after`',
  query: z.object({
    after: z.coerce.number<number>().int().min(0).optional().describe('To check it all, send 0 and then each `to`.'),
  }),
  response: chainCheckSchema,
})

export const eraseRequest = operation({
  method: 'POST',
  path: '/requests/:id/erase',
  who: ADMINS,
  summary: 'Erase a request’s text, arguments and answer wherever they are stored; a pending one is withdrawn first',
  response: requestSchema.extend({
    sealed_whole: z.int().describe('How many of its events keep their text, as version 0.1.0 sealed them whole.'),
  }),
})

const grantThenSchema = grantSchema.omit({ agent_id: true, agent: true, status: true, ended_at: true })
export type GrantThen = z.infer<typeof grantThenSchema>

const momentSchema = z.object({
  agent: namedSchema,
  at: timestampSchema,
  standing: z
    .object({
      level: levelSchema,
      pinned: z.boolean(),
      paused: z.boolean().describe('By itself, or with all agents.'),
      key_revoked: z.boolean(),
      owner: namedSchema.extend({ authority: z.array(z.string()).describe('It bounds what a level allows.') }),
      policy: policySchema,
    })
    .nullable()
    .describe('Null before the agent was created.'),
  grants: z.array(grantThenSchema).describe('Those in force, with their limits and uses as they stood.'),
})
export type Moment = z.infer<typeof momentSchema>

export const getMoment = operation({
  method: 'GET',
  path: '/audit/moment',
  who: PEOPLE,
  summary: 'What an agent could do at a moment: its level, policy and grants then',
  query: z.object({ agent_id: z.string().max(200), at: timeFilterSchema(END_OF_DAY) }),
  response: momentSchema,
})
