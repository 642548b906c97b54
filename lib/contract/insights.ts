import { z } from 'zod'
import { levelCauseSchema } from './agents.ts'
import { levelSchema, namedSchema, riskSchema, timestampSchema } from './common.ts'
import { eventActorSchema } from './events.ts'
import { remotesSchema } from './grants.ts'
import { timeZoneSchema } from './notifications.ts'
import { operation, PEOPLE } from './operation.ts'

const figuresSchema = z.object({
  calls: z.int().describe('Calls put to the gate.'),
  interruptions: z.int().describe('Requests that reached a person.'),
  interruptions_per_100_calls: z.number().nullable(),
  saved_by_grants: z.int().describe('Calls that a grant let through unasked.'),
  saved_by_levels: z.int().describe('Calls, other than reads, that the level let through unasked.'),
  saved_by_memory: z.int().describe('Questions answered from memory.'),
  median_answer_ms: z.number().nullable().describe('From a request to a person’s decision.'),
  p90_answer_ms: z.number().nullable(),
  expiries: z.int().describe('Requests whose deadline passed with no decision.'),
})
export type Figures = z.infer<typeof figuresSchema>

export const MOST_DAYS = 90

const insightsQuerySchema = z.object({
  days: z.coerce.number<number>().int().min(1).max(MOST_DAYS).default(14).describe('How many days, today included.'),
  time_zone: timeZoneSchema.optional().describe('Whose days to count, such as America/New_York.'),
  utc_offset_minutes: z.coerce
    .number<number>()
    .int()
    .min(-720)
    .max(840)
    .default(0)
    .describe('Without `time_zone`, a fixed offset at which days begin: 540 for Seoul.'),
  agent_id: z.string().optional(),
})
export type InsightsQuery = z.infer<typeof insightsQuerySchema>

const insightsSchema = z.object({
  total: figuresSchema,
  by_day: z.array(figuresSchema.extend({ day: z.iso.date() })),
  by_agent: z.array(figuresSchema.extend({ agent: namedSchema })).describe('Most interruptions first.'),
})
export type Insights = z.infer<typeof insightsSchema>

export const getInsights = operation({
  method: 'GET',
  path: '/insights',
  who: PEOPLE,
  summary: 'Measure how much attention agents took, and how much was saved',
  query: insightsQuerySchema,
  response: insightsSchema,
})

export const SUGGESTIONS = { historyDays: 30, grantDays: 7, minApprovals: 3, most: 20 } as const

const suggestionSchema = z.object({
  agent: namedSchema,
  scopes: z.array(z.string()),
  remotes: remotesSchema.optional(),
  risk_level: riskSchema,
  approvals: z.int().describe(`Prompts for these scopes approved in the last ${SUGGESTIONS.historyDays} days.`),
  would_have_saved: z
    .int()
    .describe(`Prompts that the grant would have spared in the last ${SUGGESTIONS.grantDays} days.`),
  ttl_seconds: z.int(),
})
export type Suggestion = z.infer<typeof suggestionSchema>

export const listSuggestions = operation({
  method: 'GET',
  path: '/insights/suggestions',
  who: PEOPLE,
  summary: 'Standing grants that you could give, judged by history. Accept one with POST /grants',
  query: insightsQuerySchema.pick({ agent_id: true }),
  response: z.object({ items: z.array(suggestionSchema) }),
})

const historyRangeSchema = z.enum(['hour', 'day', 'week', 'month'])
export type HistoryRange = z.infer<typeof historyRangeSchema>

const levelChangeSchema = z.object({
  id: z.string(),
  at: timestampSchema,
  from: levelSchema,
  to: levelSchema,
  pinned: z.boolean(),
  cause: levelCauseSchema,
  detail: z.string().nullish(),
  actor: eventActorSchema,
})
export type LevelChange = z.infer<typeof levelChangeSchema>

const agentHistorySchema = z.object({
  from: timestampSchema,
  to: timestampSchema,
  changes: z.array(levelChangeSchema).describe('The latest changes of level in the range, oldest first.'),
  earlier_changes: z.int().describe('How many more the range holds before those.'),
  calls: z
    .array(z.object({ at: timestampSchema, unasked: z.int(), asked: z.int(), denied: z.int() }))
    .describe('Equal spans of the range. `denied` counts calls that the gate refused without asking.'),
})
export type AgentHistory = z.infer<typeof agentHistorySchema>

export const getAgentHistory = operation({
  method: 'GET',
  path: '/agents/:id/history',
  who: PEOPLE,
  summary: 'An agent’s calls and changes of level over time',
  query: z.object({ range: historyRangeSchema.default('day') }),
  response: agentHistorySchema,
})
