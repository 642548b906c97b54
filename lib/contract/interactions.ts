import { z } from 'zod'
import { jsonObjectSchema, nameSchema, timestampSchema, waitQuery } from './common.ts'
import { AGENTS, AGENTS_AND_PEOPLE, operation } from './operation.ts'
import { createRequest } from './request-operations.ts'
import { actionSchema, newRequestSchema, requestSchema, resultSchema, statusSchema } from './requests.ts'
import { blockSchema, optionListSchema, skillRefSchema } from './skills.ts'

export const suppliedOptionsSchema = z
  .record(z.string(), optionListSchema)
  .describe('Options for the dynamic fields, by field id or as block.field. A field without any gets its fallback.')
export type SuppliedOptions = z.infer<typeof suppliedOptionsSchema>

export const newInteractionSchema = newRequestSchema
  .pick({ context: true, urgency: true, timeout_ms: true, session: true, task_id: true, to: true })
  .extend({
    skill: skillRefSchema,
    block: blockSchema.describe('One block of INTERACTIONS.md, as JSON.'),
    options: suppliedOptionsSchema.optional(),
    action: actionSchema.optional().describe('For on-confirmation: the exact tool call that a yes lets through.'),
    resume_tokens: z
      .array(nameSchema)
      .max(200)
      .optional()
      .describe('From earlier results. One that is good for this block returns its answer, and nobody is asked.'),
  })
export type NewInteraction = z.infer<typeof newInteractionSchema>

const confirmationRecordSchema = z.object({
  interaction_id: z.string(),
  skill_id: z.string(),
  skill_version: z.string().nullable(),
  phase: z.string().nullable(),
  proposed_action: z.string(),
  target_resource: z.string(),
  canonical_arguments_digest: z.string(),
  decision: z.enum(['approve', 'deny', 'timeout']),
  decided_at: timestampSchema,
  expires_at: timestampSchema.nullable().describe('Null unless approved.'),
  decision_ref: z.string().describe('The id of the receipt, or without one that of the request.'),
})
export type ConfirmationRecord = z.infer<typeof confirmationRecordSchema>

export const interactionResultSchema = z.object({
  interaction_id: z.string(),
  request_id: z.string(),
  request_status: statusSchema,
  url: z.string(),
  status: z.enum(['pending', 'completed', 'incomplete', 'skipped', 'approved', 'denied', 'timeout']),
  proceed: z.boolean().describe('Whether the skill goes on. It is no permission.'),
  authorized: z.boolean().describe('True only for a confirmation that was approved and has not expired.'),
  values: jsonObjectSchema.describe('The answers by reference: `<block id>.<field id>`.'),
  missing: z.array(z.string()).describe('The references of required fields with no answer, or with a no.'),
  sentence: z.string().describe('The answers and what follows from them, for a model.'),
  comment: z.string().nullable(),
  resume: z
    .object({
      interaction_id: z.string(),
      collected_values: jsonObjectSchema,
      resume_token: z.string(),
      expires_at: timestampSchema,
    })
    .nullable(),
  confirmation_record: confirmationRecordSchema.nullable(),
  consent_receipt: resultSchema.shape.consent_receipt,
})
export type InteractionResult = z.infer<typeof interactionResultSchema>

/** What an agent needs in order to work out one field's options. */
export const optionTaskSchema = z.object({
  field: z.string(),
  label: z.string(),
  source: z.enum(['file', 'agent']),
  extract: z.string().optional(),
  path: z.string().optional(),
  content: z.string().optional().describe('The file’s text.'),
  problem: z.string().optional().describe('Why the file’s text is missing.'),
  fallback: z.array(z.string()),
})
export type OptionTask = z.infer<typeof optionTaskSchema>

export const startInteraction = operation({
  method: 'POST',
  path: '/interactions',
  who: AGENTS,
  summary: 'Put one block of a skill to a person, as an ordinary request',
  headers: createRequest.headers,
  query: createRequest.query,
  body: newInteractionSchema,
  response: requestSchema,
  status: 201,
})

export const getInteraction = operation({
  method: 'GET',
  path: '/interactions/:id',
  who: AGENTS_AND_PEOPLE,
  summary: 'Read a skill’s request as the skill needs it, as soon as it is settled or the wait is over',
  query: waitQuery,
  response: interactionResultSchema,
})
