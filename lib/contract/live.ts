import { z } from 'zod'
import { EVENT_TYPES, topicOf } from './events.ts'
import { operation, PEOPLE } from './operation.ts'

/** A hint that something changed. It carries no data: read the thing again. */
export const signalSchema = z.object({
  topic: z.enum([...new Set(EVENT_TYPES.map(topicOf))]),
  id: z.string().nullable().describe('The request’s id for the topic `request`; else the agent’s, if there is one.'),
})
export type Signal = z.infer<typeof signalSchema>

export const HEARTBEAT_MS = 2000

export const watchChanges = operation({
  method: 'GET',
  path: '/events',
  who: PEOPLE,
  summary: 'Server-sent events. Each message is a list of changes; an empty list is a heartbeat',
  response: z.array(signalSchema),
  streams: ['text/event-stream'],
})
