import { z } from 'zod'
import { namedSchema, nameSchema, pageOf, pageQuery, timestampSchema } from './common.ts'
import { AGENTS_AND_MEMBERS, AGENTS_AND_PEOPLE, operation } from './operation.ts'

/** Names that look alike are one session. */
export const sessionNameSchema = nameSchema.trim().normalize()

const sessionSchema = z.object({
  id: z.string(),
  agent: namedSchema,
  name: z.string(),
  root: z.string().nullable(),
  started_at: timestampSchema,
  last_seen_at: timestampSchema,
})
export type Session = z.infer<typeof sessionSchema>

export const listSessions = operation({
  method: 'GET',
  path: '/sessions',
  who: AGENTS_AND_PEOPLE,
  summary: 'List live sessions',
  query: z.object({ agent_id: z.string().optional(), ...pageQuery }),
  response: pageOf(sessionSchema),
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
