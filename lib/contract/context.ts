import { z } from 'zod'
import { levelSchema, sessionNameSchema } from './common.ts'
import { grantSchema } from './grants.ts'
import { AGENTS, operation } from './operation.ts'
import { personSchema } from './people.ts'

export const SKELETONS = ['rules-first', 'contract', 'guardrails'] as const
const skeletonSchema = z.enum(SKELETONS)
export type Skeleton = z.infer<typeof skeletonSchema>
export const DEFAULT_SKELETON: Skeleton = 'rules-first'

/** A prompt is always shorter than this, in characters. */
export const PROMPT_LIMIT = 8000

export const contextQuerySchema = z.object({
  session: sessionNameSchema.optional().describe('The session whose grants to include. Reading does not start it.'),
  skeleton: skeletonSchema.optional().describe(`How the prompt is laid out; by default ${DEFAULT_SKELETON}.`),
})
export type ContextQuery = z.infer<typeof contextQuerySchema>

export const agentContextSchema = z.object({
  people: z
    .array(
      personSchema.pick({ id: true, name: true, email: true, capabilities: true, information: true, authority: true }),
    )
    .describe('Those who can answer, the agent’s owner first.'),
  level: levelSchema,
  grants: z.array(grantSchema).describe('The grants that hold in this session now.'),
  prompt: z.string().describe('The text to give the model.'),
})
export type AgentContext = z.infer<typeof agentContextSchema>

export const readContext = operation({
  method: 'GET',
  path: '/context',
  who: AGENTS,
  summary: 'Read what a runner gives its model: people, kept answers, grants and the rules for calling',
  query: contextQuerySchema,
  response: agentContextSchema,
})
