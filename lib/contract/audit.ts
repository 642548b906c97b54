import { z } from 'zod'
import { jsonObjectSchema, timestampSchema } from './common.ts'
import { eventActorSchema, eventTypeSchema } from './events.ts'

/** The part of an event that is hashed. */
const eventBodySchema = z.object({
  v: z.literal(1),
  id: z.string(),
  at: timestampSchema,
  type: eventTypeSchema,
  actor: eventActorSchema,
  agent_id: z.string().nullable(),
  person_id: z.string().nullable(),
  session: z.string().nullable(),
  request_id: z.string().nullable(),
  scopes: z.array(z.string()),
  decision: z.string().nullable().describe('The gate’s decision, or the status that a request was settled with.'),
  data: jsonObjectSchema.describe('What else the event records, with credentials masked and very long texts cut.'),
})
export type EventBody = z.infer<typeof eventBodySchema>
