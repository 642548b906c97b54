import { z } from 'zod'
import { commentSchema, pageOf, pageQuery, riskSchema, timestampSchema, waitQuery } from './common.ts'
import { AGENTS, AGENTS_AND_PEOPLE, MEMBERS, operation, PEOPLE } from './operation.ts'
import {
  answerSchema,
  approveSchema,
  dimensionSchema,
  findingsSchema,
  newRequestSchema,
  requestSchema,
  revisionSchema,
  statusSchema,
  urgencySchema,
} from './requests.ts'

export const createRequest = operation({
  method: 'POST',
  path: '/requests',
  who: AGENTS,
  summary: 'Call a person',
  headers: { 'Idempotency-Key': 'The same key and body return the first request; another body is a 422.' },
  query: z.object({
    join: z.enum(['true', 'false']).optional().describe('Return the identical pending request, if there is one.'),
  }),
  body: newRequestSchema,
  response: requestSchema,
  status: 201,
})

const requestFilterSchema = z.object({
  status: z.enum([...statusSchema.options, 'settled']).optional(),
  agent_id: z.string().optional(),
  dimension: dimensionSchema.optional(),
  urgency: urgencySchema.optional(),
  session: z.string().optional(),
  q: z
    .string()
    .max(200)
    .optional()
    .describe('Text to find in the question, action, scopes, topic, context, answer or notes.'),
  for: z.enum(['me', 'all']).default('all').describe('`me`: only what went to the calling person.'),
  snoozed: z.enum(['hide', 'only']).optional(),
  order: z
    .enum(['newest', 'triage', 'settled'])
    .default('newest')
    .describe('`triage`: by urgency, then nearest deadline. `settled`: the last to be settled first.'),
  ...pageQuery,
})
export type RequestFilter = z.infer<typeof requestFilterSchema>

export const listRequests = operation({
  method: 'GET',
  path: '/requests',
  who: AGENTS_AND_PEOPLE,
  summary: 'List requests',
  query: requestFilterSchema,
  response: pageOf(requestSchema),
})

export const countRequests = operation({
  method: 'GET',
  path: '/requests/counts',
  who: PEOPLE,
  summary: 'Count pending requests; `all` and `mine` leave out what you snoozed',
  response: z.object({ all: z.int(), mine: z.int(), snoozed: z.int() }),
})

export const getRequest = operation({
  method: 'GET',
  path: '/requests/:id',
  who: AGENTS_AND_PEOPLE,
  summary: 'Read a request, as soon as it is settled or the wait is over',
  query: waitQuery,
  response: requestSchema,
})

export const DEADLINE_HEADER = 'Beckon-Deadline'
/** How long the deadline that Beckon hands out lasts. */
export const DECISION_MS = 9000
const DECIDING = { [DEADLINE_HEADER]: 'A time in Beckon’s clock, after which the decision is dropped with a 409.' }

export const getDeadline = operation({
  method: 'GET',
  path: '/requests/deadline',
  who: MEMBERS,
  summary: 'A deadline for a decision that is about to be sent',
  response: z.object({ deadline: timestampSchema }),
})

export const answerRequest = operation({
  method: 'POST',
  path: '/requests/:id/answer',
  who: MEMBERS,
  summary: 'Answer a question. It grants nothing',
  headers: DECIDING,
  body: answerSchema,
  response: requestSchema,
})

export const approveRequest = operation({
  method: 'POST',
  path: '/requests/:id/approve',
  who: MEMBERS,
  summary: 'Approve an authority request',
  headers: DECIDING,
  body: approveSchema,
  response: requestSchema,
})

export const previewApproval = operation({
  method: 'POST',
  path: '/requests/:id/preview',
  who: MEMBERS,
  summary: 'Check an approval without giving it',
  body: approveSchema.pick({ grant: true, args: true }),
  response: z.object({
    scopes: z.array(z.string()).describe('What the action needs, after any edit.'),
    risk_level: riskSchema,
    found: findingsSchema.pick({ pushes: true, leaving: true }).optional(),
    granted_scopes: z.array(z.string()),
    covers_request: z.boolean().describe('False when the scopes are narrowed below what the action needs.'),
    suspended: z
      .boolean()
      .optional()
      .describe('The agent or this session is on `manual`, where no lasting grant holds.'),
    releases: z.int().describe('How many other waiting calls the grant would let through.'),
  }),
})

export const denyRequest = operation({
  method: 'POST',
  path: '/requests/:id/deny',
  who: MEMBERS,
  summary: 'Deny an authority request, or decline a question',
  headers: DECIDING,
  body: z.strictObject({ comment: commentSchema.optional() }),
  response: requestSchema,
})

export const cancelRequest = operation({
  method: 'POST',
  path: '/requests/:id/cancel',
  who: AGENTS,
  summary: 'Withdraw a request',
  response: requestSchema,
})

export const snoozeRequest = operation({
  method: 'POST',
  path: '/requests/:id/snooze',
  who: MEMBERS,
  summary: 'Hide a request from yourself for a while, never past its deadline; null wakes it',
  body: z.strictObject({ until: timestampSchema.nullable() }),
  response: requestSchema,
})

export const extendRequest = operation({
  method: 'POST',
  path: '/requests/:id/extend',
  who: MEMBERS,
  summary: 'Move the deadline to a day from now, unless the agent set it',
  response: requestSchema,
})

export const assignRequest = operation({
  method: 'POST',
  path: '/requests/:id/assign',
  who: MEMBERS,
  summary: 'Hand a request to someone who can decide it',
  body: z.strictObject({
    to: z.string().describe('A person’s id or email.'),
    comment: commentSchema.optional().describe('A note for them, which the agent does not see.'),
  }),
  response: requestSchema,
})

const idsSchema = z.array(z.string()).min(1).max(200)
export const decideRequests = operation({
  method: 'POST',
  path: '/requests/decide',
  who: MEMBERS,
  summary: 'Deny many requests, or approve each once where none is high risk',
  headers: DECIDING,
  body: z.strictObject({
    ids: idsSchema,
    decision: z.enum(['approve', 'deny']),
    comment: commentSchema.optional(),
    revisions: z
      .record(z.string(), revisionSchema)
      .optional()
      .describe('By id. A request that has changed is not approved.'),
  }),
  response: z.object({
    decided: z.array(z.string()),
    failed: z.array(z.object({ id: z.string(), detail: z.string() })),
  }),
})

export const sendTestRequest = operation({
  method: 'POST',
  path: '/requests/test',
  who: MEMBERS,
  summary: 'Send yourself a sample question',
  response: requestSchema,
  status: 201,
})
