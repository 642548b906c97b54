import { z } from 'zod'
import { policySchema } from './agents.ts'
import { DAY_SECONDS, LIMITS, levelSchema, namedSchema, timestampSchema } from './common.ts'
import { expectedField } from './expected.ts'
import { ADMINS, operation, PEOPLE } from './operation.ts'
import { newToolRuleSchema, teamSchema } from './team.ts'

export const CAPPED_RISKS = ['low', 'medium', 'high'] as const
/** The longest that a member grants a high-risk scope for, unless the team has a cap of its own for that risk. */
export const MEMBER_HIGH_RISK_SECONDS = 30 * DAY_SECONDS
export const MAX_TOOL_RULES = 1000
export const DRY_RUN = { days: 30, mostListed: 200 } as const

const OUT_OF_RANGE = 'Must be from 1 minute to 365 days.'
const longestSchema = z.int().min(60, OUT_OF_RANGE).max(LIMITS.grantSeconds, OUT_OF_RANGE).nullable().default(null)

export const capsSchema = z.strictObject({
  max_level: levelSchema.default('auto').describe('The highest level of any agent.'),
  longest_grant: z
    .strictObject({ low: longestSchema, medium: longestSchema, high: longestSchema })
    .prefault({})
    .describe('In seconds. Each holds for higher risks too. While `high` is null, a member’s is 30 days.'),
})
export type Caps = z.infer<typeof capsSchema>
export const NO_CAPS: Caps = capsSchema.parse({})

export const teamPolicySchema = z.strictObject({
  tool_rules: z.array(newToolRuleSchema).max(MAX_TOOL_RULES),
  two_person_scopes: teamSchema.shape.two_person_scopes,
  trusted_servers: teamSchema.shape.trusted_servers,
  new_agents: policySchema.partial().describe('The policy that a new agent starts with.'),
  caps: capsSchema,
})
export type TeamPolicy = z.infer<typeof teamPolicySchema>
export const POLICY_SECTIONS = teamPolicySchema.keyof().options

export const policyChangeSchema = teamPolicySchema.partial()
export type PolicyChange = z.infer<typeof policyChangeSchema>

const effectsSchema = z.object({
  changes: z.array(z.string()).describe('Each difference from the policy in force, in words.'),
  trimmed: z.array(z.string()).describe('What the caps do to the agents and grants that are above them, in words.'),
})

const outcomeSchema = z.enum(['allow', 'ask', 'ask_two', 'deny'])
export type CallOutcome = z.infer<typeof outcomeSchema>

const differenceSchema = z.object({
  agent: namedSchema,
  summary: z.string(),
  from: outcomeSchema.describe('Under the policy in force.'),
  to: outcomeSchema,
  reason: z.string(),
  count: z.int().describe('How many such calls there were.'),
  call_id: z.string().describe('Of the latest.'),
  at: timestampSchema,
})
export type Difference = z.infer<typeof differenceSchema>

const replaySchema = z.object({
  calls: z.int().describe(`The calls of the last ${DRY_RUN.days} days.`),
  different: z.int().describe('How many of them would have been decided differently.'),
  differences: z
    .array(differenceSchema)
    .describe(`At most ${DRY_RUN.mostListed}: loosened ones first, then the latest.`),
})
export type Replay = z.infer<typeof replaySchema>

export const getPolicy = operation({
  method: 'GET',
  path: '/policy',
  who: PEOPLE,
  summary: 'Read the team’s policy',
  response: teamPolicySchema,
})

export const applyPolicy = operation({
  method: 'PATCH',
  path: '/policy',
  who: ADMINS,
  summary: 'Replace the given sections of the team’s policy, all or none',
  body: policyChangeSchema.extend(expectedField),
  response: effectsSchema.extend({ policy: teamPolicySchema }),
})

export const dryRunPolicy = operation({
  method: 'POST',
  path: '/policy/dry-run',
  who: ADMINS,
  summary: 'Say what a change of policy would do, and which recent calls it would have decided differently',
  body: policyChangeSchema,
  response: replaySchema.extend(effectsSchema.shape),
})
