import { z } from 'zod'
import { levelCauseSchema } from './agents.ts'
import {
  commentSchema,
  DAY_SECONDS,
  jsonObjectSchema,
  jsonSchemaSchema,
  jsonValueSchema,
  LIMITS,
  levelSchema,
  namedSchema,
  nameSchema,
  riskSchema,
  scopesSchema,
  sessionNameSchema,
  textSchema,
  timestampSchema,
  webUrlSchema,
} from './common.ts'
import { factsSchema, pushSchema } from './facts.ts'
import { grantSchema, grantTermsSchema, signerSchema, viaSchema } from './grants.ts'
import { passkeySignatureSchema } from './passkey-signature.ts'
import { sessionLabelSchema } from './sessions.ts'
import { interactionSchema } from './skills.ts'

export const dimensionSchema = z.enum(['capabilities', 'information', 'authority'])
export type Dimension = z.infer<typeof dimensionSchema>
/** Most urgent first, which is also the order of the inbox. */
export const urgencySchema = z.enum(['high', 'medium', 'low'])
export type Urgency = z.infer<typeof urgencySchema>
export const statusSchema = z.enum(['pending', 'answered', 'approved', 'denied', 'expired', 'cancelled'])
export type Status = z.infer<typeof statusSchema>
const reasonSchema = z.enum([
  'irreversible',
  'low_confidence',
  'unexpected_state',
  'repeated_failures',
  'policy_boundary',
])
export type Reason = z.infer<typeof reasonSchema>
const kindSchema = z
  .enum(['question', 'consent', 'call', 'confirmation', 'summary', 'restore', 'plan', 'turn'])
  .describe(
    'An agent sends a question, a consent, a skill’s confirmation or a plan. Beckon raises the rest: a call at the gate, a summary of steps, the offer to restore a level, or a finished turn, which only the agent’s owner sees.',
  )
export type Kind = z.infer<typeof kindSchema>
export const memoryKindSchema = z.enum(['fact', 'preference', 'constraint'])
export type MemoryKind = z.infer<typeof memoryKindSchema>
export const memoryTtlSchema = z
  .int()
  .min(1)
  .max(3650 * DAY_SECONDS)

export const confidenceSchema = z.number().min(0).max(1)
export const timeoutSchema = z
  .int()
  .min(1000)
  .max(30 * DAY_SECONDS * 1000)
  .describe('How long a person has to decide: 1 s to 30 days, by default a day.')

const optionSchema = z.union(
  [
    textSchema(2000),
    z.strictObject({
      value: jsonValueSchema,
      label: textSchema(2000).optional(),
      description: z.string().max(4000).optional(),
    }),
  ],
  'Must be text, or {value, label?, description?}.',
)
export type Option = z.infer<typeof optionSchema>

export const actionSchema = z.strictObject({
  tool: nameSchema,
  args: jsonObjectSchema.default(() => ({})),
  runner_tool: nameSchema
    .optional()
    .describe('The runner’s own name for a built-in tool. Rules on that name hold too.'),
  cwd: textSchema(4096).optional(),
  linked_paths: z
    .array(textSchema(4096))
    .max(2000)
    .optional()
    .describe('Paths that it also touches, such as the targets of symbolic links. They can only make it ask sooner.'),
  input_schema: jsonSchemaSchema.optional().describe('The JSON Schema of `args`, from which the edit form is drawn.'),
  server: z
    .strictObject({
      name: nameSchema.optional(),
      may_destroy: z
        .boolean()
        .optional()
        .describe('The tool does not say that it is harmless: high risk, unless a tool rule names it.'),
    })
    .optional()
    .describe(
      'Set by the proxy: the tool is an MCP server’s, whose word lowers risk only if an admin trusts this name.',
    ),
})
export type Action = z.infer<typeof actionSchema>

export const candidatesSchema = z
  .array(z.strictObject({ label: textSchema(2000), confidence: confidenceSchema.optional() }))
  .max(20)
  .describe('The other actions that the agent weighed.')

export const newRequestSchema = z.strictObject({
  dimension: dimensionSchema,
  question: textSchema(LIMITS.questionLength),
  context: z.string().optional().describe('Markdown, shown as the agent’s own claim.'),
  options: z.array(optionSchema).min(1).max(LIMITS.options).optional().describe('The person picks one.'),
  schema: jsonSchemaSchema.optional().describe('JSON Schema of the answer. Not with options; neither means free text.'),
  urgency: urgencySchema.optional(),
  timeout_ms: timeoutSchema.optional(),
  reason: reasonSchema.optional(),
  confidence: confidenceSchema.optional(),
  candidates: candidatesSchema.optional(),
  recent_errors: z.array(z.string().max(4000)).max(20).optional(),
  stage: z.enum(['initial', 'during', 'error', 'ending']).optional(),
  session: sessionNameSchema.optional().describe('A name for this run of the agent.'),
  task_id: nameSchema.optional(),
  topic: nameSchema.optional().describe('Routes the question, and lets its answer be kept.'),
  to: textSchema(320).optional().describe('A person’s id or email.'),
  url: webUrlSchema
    .optional()
    .describe('Where the person does the thing out of band. Use it for credentials and payments.'),
  scopes: scopesSchema.optional().describe('Authority only: the scopes asked for.'),
  action: actionSchema.optional().describe('Authority only: the exact tool call.'),
  grant: grantTermsSchema
    .extend({ lasts: z.enum(['once', 'session']) })
    .optional()
    .describe('Authority only: a proposal, at most for the session.'),
})
export type NewRequest = z.infer<typeof newRequestSchema>

export const resultSchema = z.object({
  approved: z.boolean().describe('True only for an authority request that was approved.'),
  value: z.unknown(),
  args: jsonObjectSchema.nullable().describe('The action’s arguments as approved.'),
  edited: z.boolean().describe('Whether `args` differ from those that were asked for.'),
  comment: z.string().nullable(),
  info_updates: z.array(z.object({ kind: memoryKindSchema, key: z.string(), value: z.unknown() })),
  authority_grants: z.array(
    grantSchema.pick({
      id: true,
      scopes: true,
      lasts: true,
      session: true,
      max_uses: true,
      expires_at: true,
      action_digest: true,
    }),
  ),
  provenance: z.object({
    source: z.enum(['human', 'memory', 'timeout', 'agent']),
    actor_id: z.string().nullable(),
    timestamp: timestampSchema,
  }),
  consent_receipt: z.object({ id: z.string(), jws: z.string() }).nullable(),
  guidance: z.string().describe('What the model may do now.'),
})
export type Result = z.infer<typeof resultSchema>

const stepSchema = z.object({
  call_id: z.string(),
  tool: z.string(),
  summary: z.string(),
  scopes: z.array(z.string()),
  at: timestampSchema,
})

const leavingSchema = z.object({
  programs: z.array(z.string()),
  full_access: z.boolean().describe('One of them runs whatever it is told to: Docker, an interpreter, a launcher.'),
  hooks: z.array(z.string()).describe('The repository’s hooks that would run outside too.'),
  doubt: z.string().optional().describe('Why it might run something that was written inside.'),
})
export type Leaving = z.infer<typeof leavingSchema>

/** What Beckon itself adds to a request, as opposed to what the agent claims. */
export const findingsSchema = z.object({
  why: z.string().optional().describe('Why the gate or a trigger asks, or why a kept answer was not used.'),
  once_only: z.string().optional().describe('Why this can be approved only once, for the exact action.'),
  declared_risk: riskSchema.optional().describe('The risk that the runner declared, which an edit cannot lower.'),
  facts: factsSchema.optional().describe('What the runner looked up about the call.'),
  leaving: leavingSchema.optional().describe('Set when the command would run outside the sandbox.'),
  pushes: z.array(pushSchema).optional().describe('What the command pushes, from the facts or else from its text.'),
  recommended: grantTermsSchema.optional().describe('The same as `recommended_grant`.'),
  longest_grant_seconds: z.int().optional().describe('Set when the team’s caps cut short a grant that is on offer.'),
  root: z.string().optional().describe('The session’s root folder.'),
  unfit_defaults: z
    .array(z.string())
    .optional()
    .describe('Pointers to the parts of `schema` whose default does not fit.'),
  steps: z.array(stepSchema).optional().describe('For a summary: the steps that already ran.'),
  restore: z
    .object({ level: levelSchema, pinned: z.boolean(), cause: levelCauseSchema, only_session: z.boolean().optional() })
    .optional()
    .describe('For a restore: what approving returns the agent to, and what tightened it.'),
})
export type Findings = z.infer<typeof findingsSchema>

const routeReasonSchema = z.enum([
  'named',
  'topic',
  'owner',
  'authority',
  'nobody_qualified',
  'stand_in',
  'handed_over',
  'escalated',
])
export type RouteReason = z.infer<typeof routeReasonSchema>

export const approvalSchema = signerSchema.extend({
  at: timestampSchema,
  args: jsonObjectSchema.nullable().describe('The arguments as this person edited them.'),
  grant: grantTermsSchema.nullable(),
  via: viaSchema.optional(),
  passkey: passkeySignatureSchema.optional(),
  comment: z.string().nullable(),
})
export type Approval = z.infer<typeof approvalSchema>

const handOverSchema = z.object({ by: namedSchema, comment: z.string().nullable() })
export type HandOver = z.infer<typeof handOverSchema>

export const revisionSchema = z
  .string()
  .max(200)
  .describe('The request’s `revision` as the person saw it. If it has changed since, the reply is a 409.')

export const requestSchema = z.object({
  ...newRequestSchema.omit({ url: true }).shape,
  id: z.string(),
  url: z.string().describe('Its page in the dashboard.'),
  external_url: z.string().nullable(),
  kind: kindSchema,
  interaction: interactionSchema.optional().describe('For a request from a skill: which block of it this is.'),
  status: statusSchema,
  revision: z.string().describe('Opaque. It changes with the approvals, scopes, risk or number of approvers.'),
  result: resultSchema.nullable(),
  urgency: urgencySchema,
  scopes: z.array(z.string()).describe('As Beckon classified them.'),
  risk_level: riskSchema.nullable(),
  findings: findingsSchema,
  recommended_grant: grantTermsSchema
    .nullable()
    .describe(
      'The narrowest `grant` for this session that covers the same kind of step again, if one is safe to offer.',
    ),
  agent_id: z.string(),
  agent: namedSchema.extend({ level: levelSchema, owner_id: z.string() }),
  from_session: sessionLabelSchema.nullish().describe('For people only: the session that it is from.'),
  agent_waiting: z
    .boolean()
    .nullish()
    .describe('For people only: whether the agent is still waiting for it. Null where none would be.'),
  assignee_ids: z.array(z.string()),
  route_reason: routeReasonSchema,
  hand_over: handOverSchema.optional().describe('For people only: who handed it on, with their note.'),
  on_timeout: z.enum(['expire', 'approve']).describe('What silence will do.'),
  approvals_required: z.int(),
  approvals: z.array(approvalSchema).describe('Under a two-person rule, the approvals so far.'),
  viewer: z
    .object({ mine: z.boolean(), can_decide: z.boolean(), snoozed_until: timestampSchema.nullable() })
    .nullable()
    .describe('For the person who reads it: whether it went to them, and whether they can answer or approve.'),
  passkey_required: z.literal(true).optional().describe('Set where the reader can approve it only with a passkey.'),
  settled_by: namedSchema.nullable(),
  created_at: timestampSchema,
  expires_at: timestampSchema,
  settled_at: timestampSchema.nullable(),
  erased_at: timestampSchema.optional().describe('Set once its text, arguments and answer are gone.'),
})
export type BeckonRequest = z.infer<typeof requestSchema>

export const answerSchema = z.strictObject({
  value: jsonValueSchema,
  comment: commentSchema.optional(),
  revision: revisionSchema.optional(),
  remember: z
    .union([
      z.boolean(),
      z.strictObject({
        kind: memoryKindSchema.optional(),
        ttl_seconds: memoryTtlSchema.optional(),
      }),
    ])
    .optional()
    .describe('Keep the answer for later questions. The request needs a topic.'),
})
export type Answer = z.infer<typeof answerSchema>

export const approveSchema = z.strictObject({
  grant: grantTermsSchema.optional().describe('By default what the request proposed, else once.'),
  args: jsonObjectSchema.optional().describe('Edited arguments. They replace the action’s, and are checked afresh.'),
  value: z.unknown().optional().describe('The filled form, where the request has one.'),
  comment: commentSchema.optional(),
  revision: revisionSchema.optional(),
})
export type Approve = z.infer<typeof approveSchema>
