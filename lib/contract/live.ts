import { z } from 'zod'
import { operation, PEOPLE } from './operation.ts'

/** The kinds of thing whose changes are signalled. */
export const TOPICS = [
  'request',
  'call',
  'task',
  'grant',
  'session',
  'agent',
  'person',
  'invitation',
  'token',
  'memory',
  'rule',
  'team',
  'key',
  'channel',
  'delivery',
  'audit',
] as const
export type Topic = (typeof TOPICS)[number]

/** A hint that something changed. It carries no data: read the thing again. */
const signalSchema = z.object({
  topic: z.enum(TOPICS),
  id: z.string().nullable().describe('The thing that changed. Null means that any of its kind may have.'),
  agent_id: z.string().optional().describe('The agent that it belongs to, if any.'),
})
export type Signal = z.infer<typeof signalSchema>

/** Stands in for signals that may have been missed. */
export const EVERY_TOPIC = TOPICS.map((topic): Signal => ({ topic, id: null }))

export const HEARTBEAT_MS = 2000

export const watchChanges = operation({
  method: 'GET',
  path: '/events',
  who: PEOPLE,
  summary: 'Server-sent events. Each message is a list of changes; an empty list is a heartbeat',
  response: z.array(signalSchema),
  streams: ['text/event-stream'],
})
