import { z } from 'zod'
import {
  jsonObjectSchema,
  levelSchema,
  nameSchema,
  riskSchema,
  scopesSchema,
  sessionNameSchema,
  waitQuery,
} from './common.ts'
import { factsSchema, pushSchema } from './facts.ts'
import { AGENTS, operation, PEOPLE } from './operation.ts'
import { actionSchema, candidatesSchema, confidenceSchema, timeoutSchema, urgencySchema } from './requests.ts'

export const callSchema = actionSchema.extend({
  session: sessionNameSchema.optional(),
  required_authority: scopesSchema.optional().describe('Adds to the scopes that Beckon derives.'),
  risk_level: riskSchema.optional().describe('Raises the risk that Beckon derives; it never lowers it.'),
  facts: factsSchema.optional().describe('What the runner looked up. Never take these from a model.'),
  confidence: confidenceSchema.optional(),
  candidates: candidatesSchema.optional(),
  context: z.string().max(20_000).optional().describe('Markdown for the card, shown as the agent’s own claim.'),
  urgency: urgencySchema.optional(),
  timeout_ms: timeoutSchema.optional(),
  join: z
    .boolean()
    .optional()
    .describe('For runners that retry under a new id: share the request of an identical call that still waits.'),
})
export type Call = z.infer<typeof callSchema>

const gateCallSchema = callSchema.extend({
  call_id: nameSchema,
  root: actionSchema.shape.cwd.describe('The root of the session, should this call begin it from another `cwd`.'),
})
export type GateCall = z.infer<typeof gateCallSchema>

export const decisionSchema = z.object({
  decision: z.enum(['allow', 'deny', 'pending']),
  scopes: z.array(z.string()),
  risk_level: riskSchema,
  level: levelSchema,
  reason: z.string(),
  rule: z.string().describe('A stable name for what decided, such as `level`, `grant`, `approval` or `paused`.'),
  grant_ids: z.array(z.string()),
  request_id: z.string().nullable(),
  request_url: z.string().nullable(),
  args: jsonObjectSchema.describe('The only arguments that may run.'),
  edited: z.boolean().describe('Whether a person changed `args`.'),
  comment: z.string().nullable(),
  guidance: z.string().describe('What the model may do now.'),
})
export type Decision = z.infer<typeof decisionSchema>

export const passGate = operation({
  method: 'POST',
  path: '/gate',
  who: AGENTS,
  summary: 'Ask whether a tool call may run',
  query: waitQuery,
  body: gateCallSchema,
  response: decisionSchema,
})

export const explainCall = operation({
  method: 'POST',
  path: '/gate/explain',
  who: AGENTS,
  summary: 'What the gate would say, with no side effect',
  body: callSchema,
  response: decisionSchema,
})

export const explainAgentCall = operation({
  method: 'POST',
  path: '/agents/:id/explain',
  who: PEOPLE,
  summary: 'What the gate would say to this agent, with no side effect',
  body: callSchema,
  response: decisionSchema,
})

const outcomeSchema = z.strictObject({
  call_id: nameSchema.optional(),
  task_id: nameSchema.optional(),
  session: sessionNameSchema
    .optional()
    .describe('For a task: by default that of its latest request, else the latest in use.'),
  ok: z.boolean(),
  error: z.string().optional().describe('The first 4,000 characters are kept.'),
  pushed: z.array(pushSchema).max(50).optional().describe('What a call that committed first then pushed.'),
  interrupted: z.boolean().optional().describe('A call that a person stopped counts as neither success nor failure.'),
})
export type Outcome = z.infer<typeof outcomeSchema>

export const reportOutcome = operation({
  method: 'POST',
  path: '/outcomes',
  who: AGENTS,
  summary: 'Report how an allowed call, or a task, went',
  body: outcomeSchema,
  response: z.object({ recorded: z.boolean().describe('False for a repeat.'), level: levelSchema }),
})
