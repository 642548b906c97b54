import { z } from 'zod'
import { nameSchema, pageOf, pageQuery, sessionNameSchema, textSchema, timestampSchema, waitQuery } from './common.ts'
import { decisionSchema } from './gate.ts'
import { AGENTS, AGENTS_AND_MEMBERS, AGENTS_AND_PEOPLE, MEMBERS, operation, PEOPLE } from './operation.ts'
import { callOutcomeSchema } from './receipts.ts'
import { requestSchema, timeoutSchema } from './requests.ts'
import { messageTextSchema, sessionReportSchema, sessionSchema } from './sessions.ts'

export const listSessions = operation({
  method: 'GET',
  path: '/sessions',
  who: AGENTS_AND_PEOPLE,
  summary: 'List live sessions',
  query: z.object({
    agent_id: z.string().optional(),
    ended: z.enum(['true', 'false']).optional().describe('List those that have ended instead.'),
    ...pageQuery,
  }),
  response: pageOf(sessionSchema),
})

export const getSession = operation({
  method: 'GET',
  path: '/sessions/:id',
  who: AGENTS_AND_PEOPLE,
  summary: 'Read a session, live or ended, with the files that it has changed',
  response: sessionSchema,
})

export const reportSession = operation({
  method: 'POST',
  path: '/sessions/report',
  who: AGENTS,
  summary: 'Say what a session is doing, or that it has finished its turn',
  body: sessionReportSchema,
  response: sessionSchema,
})

export const proposePlan = operation({
  method: 'POST',
  path: '/sessions/plan',
  who: AGENTS,
  summary: 'Put a plan to the owner, who answers `approve`, or `revise` with a comment. It grants nothing',
  body: z.strictObject({
    session: sessionNameSchema,
    plan: textSchema(200_000).describe('Markdown. It replaces the session’s pending plan, unless it is the same.'),
    timeout_ms: timeoutSchema.optional(),
  }),
  response: requestSchema,
  status: 201,
})

export const endSession = operation({
  method: 'POST',
  path: '/sessions/end',
  who: AGENTS_AND_MEMBERS,
  summary: 'End a session, with its grants and waiting calls',
  body: z.strictObject({
    session: nameSchema,
    agent_id: z.string().optional().describe('For a person, when several agents use that name.'),
  }),
  response: z.object({ ended: z.boolean().describe('False when no such session was live.') }),
})

export const pauseSession = operation({
  method: 'POST',
  path: '/sessions/:id/pause',
  who: MEMBERS,
  summary: 'Refuse every call of a session until it is resumed',
  response: sessionSchema,
})

export const resumeSession = operation({
  method: 'POST',
  path: '/sessions/:id/resume',
  who: MEMBERS,
  summary: 'Let a paused session make calls again',
  response: sessionSchema,
})

export const markTurnsSeen = operation({
  method: 'POST',
  path: '/sessions/seen',
  who: MEMBERS,
  summary: 'Say that you have seen these finished turns, so that you are not notified of them',
  body: z.strictObject({ request_ids: z.array(z.string()).max(1000) }),
  response: z.object({}),
})

const messageStatusSchema = z.enum(['queued', 'delivered'])
const sentMessageSchema = z.object({ id: z.string(), status: messageStatusSchema })
export type SentMessage = z.infer<typeof sentMessageSchema>

export const sendMessage = operation({
  method: 'POST',
  path: '/sessions/:id/messages',
  who: MEMBERS,
  summary: 'Give a session of your own agent an instruction. It grants nothing',
  headers: { 'Idempotency-Key': 'The same key and text return the first message; another text is a 422.' },
  body: z.strictObject({ text: messageTextSchema }),
  response: sentMessageSchema,
  status: 201,
})

const storedMessageSchema = sentMessageSchema.extend({ text: z.string().nullable(), created_at: timestampSchema })
export type StoredMessage = z.infer<typeof storedMessageSchema>

export const listMessages = operation({
  method: 'GET',
  path: '/sessions/:id/messages',
  who: PEOPLE,
  summary: 'List the messages sent to a session. Only the owner gets their text',
  query: z.object(pageQuery),
  response: pageOf(storedMessageSchema),
})

const messageSchema = z.object({
  id: z.string(),
  text: z.string(),
  from: z.literal('beckon').optional().describe('Set for Beckon’s own news. The rest are the owner’s words.'),
})
export type Message = z.infer<typeof messageSchema>

export const messagesSchema = z.object({
  items: z.array(messageSchema),
  ended: z.literal(true).optional().describe('Set once the session has ended, so that no more will come.'),
})
export type Messages = z.infer<typeof messagesSchema>

export const receiveMessages = operation({
  method: 'GET',
  path: '/messages',
  who: AGENTS,
  summary: 'The messages that a session has not acknowledged, oldest first, as soon as there is one',
  query: waitQuery.extend({ session: sessionNameSchema }),
  response: messagesSchema,
})

export const acknowledgeMessage = operation({
  method: 'POST',
  path: '/messages/:id/ack',
  who: AGENTS,
  summary: 'Take a message, so that it is not delivered again',
  query: z.object({ receiver: nameSchema.optional().describe('A random name of the caller, kept across retries.') }),
  response: sentMessageSchema.extend({
    first: z.boolean().describe('False if it was taken before, other than by this `receiver`.'),
  }),
})

const timelineItemSchema = z.object({
  id: z.string(),
  at: timestampSchema,
  type: z.enum(['call', 'request', 'prompt', 'message', 'notice', 'progress', 'turn']),
  text: z.string().nullable().describe('A call in one line. Words are null for all but the owner.'),
  call: z
    .object({
      decision: decisionSchema.shape.decision,
      reason: z.string(),
      risk_level: decisionSchema.shape.risk_level,
      outcome: callOutcomeSchema.nullable(),
      error: z.string().nullable(),
    })
    .optional(),
  request: requestSchema.optional().describe('For a request, or a call that was asked about.'),
  status: messageStatusSchema.optional().describe('For a message or a notice.'),
})
export type TimelineItem = z.infer<typeof timelineItemSchema>

export const getTimeline = operation({
  method: 'GET',
  path: '/sessions/:id/timeline',
  who: PEOPLE,
  summary: 'A session’s calls, requests, messages and turns, newest first',
  query: z.object(pageQuery),
  response: pageOf(timelineItemSchema),
})
