import { z } from 'zod'
import { levelSchema, namedSchema, nameSchema, pageOf, pageQuery, textSchema, timestampSchema } from './common.ts'
import { expectedField } from './expected.ts'
import { ANYONE, MEMBERS, operation, PEOPLE } from './operation.ts'

const countSchema = z.int().min(1).max(1_000_000)
const shareSchema = z.number().min(0).max(1)

export const policySchema = z.strictObject({
  failure_limit: countSchema.describe('Failures in a row that put the agent on manual.'),
  success_limit: countSchema.describe('Successes in a row that raise the agent to its highest level.'),
  sensitive_paths: z.array(textSchema(1000)).max(100).describe('Subtrees or globs; relative ones start at the root.'),
  ask_below: shareSchema.describe('A call that has scopes and less confidence than this is always asked.'),
  stop_below: shareSchema.describe('A call with less confidence than this is denied, and the agent put on manual.'),
  calls_per_minute: countSchema.describe('Calls in a sliding minute that make the agent one level stricter.'),
  count_reads: z.boolean().describe('Whether reads count towards calls_per_minute.'),
  tighten: z
    .enum(['agent', 'session'])
    .describe('Whether a trigger tightens the agent, or only the session that caused it.'),
  on_timeout: z.enum(['deny', 'by_urgency']).describe('Whether silence may approve a low or medium urgency action.'),
  min_wait_seconds: z.int().min(0).max(2_592_000).describe('The shortest wait whose timeout may approve.'),
  max_pending: countSchema.describe('The most requests that may be pending at once.'),
})
export type Policy = z.infer<typeof policySchema>

export const DEFAULT_POLICY: Policy = {
  failure_limit: 3,
  success_limit: 10,
  sensitive_paths: ['/prod', 'prod'],
  ask_below: 0.7,
  stop_below: 0.5,
  calls_per_minute: 50,
  count_reads: true,
  tighten: 'agent',
  on_timeout: 'deny',
  min_wait_seconds: 300,
  max_pending: 1000,
}

export const levelCauseSchema = z.enum([
  'failures',
  'successes',
  'sensitive_path',
  'very_low_confidence',
  'call_rate',
  'summary_refused',
  'restored',
  'person',
])
export type LevelCause = z.infer<typeof levelCauseSchema>

export const agentSchema = z.object({
  id: z.string(),
  name: z.string(),
  owner_id: z.string(),
  owner: namedSchema,
  level: levelSchema,
  max_level: levelSchema,
  pinned: z.boolean(),
  paused: z.boolean(),
  policy: policySchema,
  admin_limits: z
    .object({ level: levelSchema.nullable(), max_level: levelSchema.nullable(), paused: z.boolean() })
    .describe('Restrictions that an admin set, and that only an admin can undo.'),
  key_hint: z.string().nullable().describe('The end of its key; null once the key is revoked.'),
  stopped: z
    .enum(['owner_deactivated', 'owner_auditor', 'unconfirmed'])
    .nullable()
    .describe('Why its key is refused for now.'),
  pending_requests: z.int(),
  live_sessions: z.int(),
  streak: z
    .object({ successes: z.int(), failures: z.int(), calls_last_minute: z.int(), unreviewed_steps: z.int() })
    .describe('The highest counts among its live sessions.'),
  tightened_sessions: z
    .array(z.object({ name: z.string(), level: levelSchema, pinned: z.boolean() }))
    .describe('Its live sessions that a trigger holds below its level.'),
  unseen_rise: z.string().nullable().describe('Its latest rise in level, until its owner has seen that.'),
  last_seen_at: timestampSchema.nullable(),
  created_at: timestampSchema,
})
export type Agent = z.infer<typeof agentSchema>

const agentWithKeySchema = agentSchema.extend({ key: z.string().describe('Shown once; only its hash is stored.') })
export type AgentWithKey = z.infer<typeof agentWithKeySchema>

const newAgentSchema = z.strictObject({
  name: textSchema(100),
  level: levelSchema.optional(),
  max_level: levelSchema.optional(),
  pinned: z.boolean().optional().describe('A level that a person sets is pinned unless this is false.'),
  policy: policySchema.partial().optional(),
})
export type NewAgent = z.infer<typeof newAgentSchema>

/** How `beckon connect` sets up a coding agent. */
export const CONNECTED_AGENT = {
  max_level: 'semi_auto',
  policy: { count_reads: false, tighten: 'session' },
} satisfies Partial<NewAgent>

export const agentChangeSchema = newAgentSchema.partial().extend({
  paused: z.boolean().optional(),
  owner_id: z.string().optional().describe('Only an admin hands an agent to another owner.'),
})
export type AgentChange = z.infer<typeof agentChangeSchema>

export const createAgent = operation({
  method: 'POST',
  path: '/agents',
  who: MEMBERS,
  summary: 'Create an agent, and get its key',
  body: newAgentSchema,
  response: agentWithKeySchema,
  status: 201,
})

export const listAgents = operation({
  method: 'GET',
  path: '/agents',
  who: PEOPLE,
  summary: 'List agents',
  query: z.object(pageQuery),
  response: pageOf(agentSchema),
})

export const getAgent = operation({
  method: 'GET',
  path: '/agents/:id',
  who: PEOPLE,
  summary: 'Read an agent',
  response: agentSchema,
})

export const updateAgent = operation({
  method: 'PATCH',
  path: '/agents/:id',
  who: MEMBERS,
  summary: 'Rename, pause, or set the level, cap or policy; `policy` is merged',
  body: agentChangeSchema.extend(expectedField),
  response: agentSchema,
})

export const restoreSession = operation({
  method: 'POST',
  path: '/agents/:id/restore-session',
  who: MEMBERS,
  summary: 'Put a tightened session back on its agent’s level',
  body: z.strictObject({ session: nameSchema }),
  response: agentSchema,
})

export const listRises = operation({
  method: 'GET',
  path: '/level-rises',
  who: PEOPLE,
  summary: 'List the rises in level of your agents that you have not seen',
  response: z.object({ items: z.array(namedSchema.extend({ rise: z.string() })) }),
})

export const dismissRise = operation({
  method: 'POST',
  path: '/agents/:id/dismiss-rise',
  who: MEMBERS,
  summary: 'As its owner, mark its rise in level as seen',
  response: agentSchema,
})

export const rotateAgentKey = operation({
  method: 'POST',
  path: '/agents/:id/rotate-key',
  who: MEMBERS,
  summary: 'Replace its key; the old one stops at once',
  response: agentWithKeySchema,
})

export const revokeAgentKey = operation({
  method: 'POST',
  path: '/agents/:id/revoke-key',
  who: MEMBERS,
  summary:
    'Revoke its key, which also ends its sessions, grants and pending requests. An admin who is not its owner also pauses it',
  response: agentSchema,
})

export const proveIdentity = operation({
  method: 'GET',
  path: '/identity',
  who: ANYONE,
  summary: "Prove that this is an agent's own Beckon, before its key is sent",
  query: z.object({ agent_id: textSchema(100), nonce: textSchema(100) }),
  response: z.object({
    proof: z.string().describe("The nonce's HMAC-SHA256 in hex. Its key is the SHA-256 of the agent's key, in hex."),
  }),
})
