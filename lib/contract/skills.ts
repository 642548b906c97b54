import { z } from 'zod'
import { LIMITS, nameSchema, textSchema } from './common.ts'

// The vocabulary of the Agent Skills `human-interactions` draft, whose keys keep the draft's own spelling.

export const TRIGGERS = ['before-start', 'on-phase', 'on-demand', 'on-confirmation'] as const
export const triggerSchema = z.enum(TRIGGERS)
export type Trigger = z.infer<typeof triggerSchema>
export const FIELD_TYPES = ['text', 'textarea', 'single-select', 'multi-select', 'confirm', 'ranked'] as const
export type FieldType = (typeof FIELD_TYPES)[number]

export const flagSchema = z.union([z.boolean(), z.stringbool()], 'Must be true or false.')
export const optionListSchema = z.array(textSchema(2000)).max(LIMITS.options)
const keywordSchema = nameSchema.toLowerCase()
const onSkipSchema = z.enum(['abort', 'continue'], 'Must be abort or continue.')

export const optionSourceSchema = z.object({
  source: keywordSchema.describe('`file` or `agent`.'),
  path: textSchema(4096).optional(),
  extract: textSchema(2000).optional(),
  fallback: optionListSchema.optional(),
})

export const skillFieldSchema = z.object({
  id: nameSchema,
  type: keywordSchema.describe(`One of ${FIELD_TYPES.join(', ')}. Any other is shown as text.`),
  label: textSchema(2000),
  required: flagSchema.optional(),
  options: z
    .union([optionListSchema, optionSourceSchema], 'Must be a list of texts, or {source, path, extract, fallback}.')
    .optional(),
  default: z.union([z.string(), z.boolean(), optionListSchema], 'Must be text, a list, true or false.').optional(),
  placeholder: z.string().max(2000).optional(),
  hint: z.string().max(4000).optional(),
})
export type SkillField = z.infer<typeof skillFieldSchema>

export const MOST_FIELDS = 200

const titleSchema = textSchema(400).refine((title) => [...title].length <= 80, 'Use at most 80 characters.')

export const blockSchema = z.object({
  id: nameSchema,
  trigger: keywordSchema.describe(`One of ${TRIGGERS.join(', ')}. Any other is handled as on-demand.`),
  title: titleSchema,
  description: z.string().max(20_000).optional(),
  phase: nameSchema.optional(),
  phase_kind: keywordSchema.optional(),
  'on-skip': keywordSchema.pipe(onSkipSchema).optional(),
  resume: flagSchema.optional(),
  confirmation_record: z.object({ proposed_action: nameSchema, target_resource: textSchema(2000) }).optional(),
  fields: z.array(skillFieldSchema).min(1, 'Give at least one field.').max(MOST_FIELDS),
})
export type Block = z.infer<typeof blockSchema>

export const skillRefSchema = z.strictObject({ id: nameSchema, version: nameSchema.optional() })
export type SkillRef = z.infer<typeof skillRefSchema>

/** What a request keeps of the block that it was compiled from. */
export const interactionSchema = z.object({
  id: z.string(),
  skill: skillRefSchema,
  trigger: triggerSchema,
  phase: z.string().optional(),
  phase_kind: z.string().optional(),
  on_skip: onSkipSchema,
  resume: z.boolean(),
  block_digest: z.string().describe('Of the skill’s name and version, and the block as declared.'),
  confirms: z
    .object({ proposed_action: z.string(), target_resource: z.string(), action_digest: z.string() })
    .optional(),
})
export type Interaction = z.infer<typeof interactionSchema>
