import { z } from 'zod'
import { jsonObjectSchema } from '../../contract/common.ts'
import { type Choice, type ReviewResult, review } from './langgraph-review.ts'
import type { AdapterOptions } from './tool-gate.ts'

export interface Raised {
  id: string
  value: unknown
  response_schema?: unknown
}

/** Answers an interrupt of one known shape with its resume value, or gives null for any other shape. */
type Shape = (interrupt: Raised, options: AdapterOptions) => Promise<unknown> | null

function shape<S extends z.ZodType>(
  schema: S,
  answer: (value: z.output<S>, interrupt: Raised, options: AdapterOptions) => Promise<unknown>,
): Shape {
  return (interrupt, options) => {
    const parsed = schema.safeParse(interrupt.value)
    return parsed.success ? answer(parsed.data, interrupt, options) : null
  }
}

const description = z
  .string()
  .nullish()
  .transform((text) => text ?? undefined)
const actionSchema = z.object({ name: z.string(), args: jsonObjectSchema, description })

const humanInterruptSchema = z.object({
  action_request: z.object({ action: z.string(), args: jsonObjectSchema }),
  config: z.record(z.string(), z.unknown()),
  description,
})
const INBOX_WORDS: Record<Choice, { flag: string; type: string }> = {
  approve: { flag: 'allow_accept', type: 'accept' },
  edit: { flag: 'allow_edit', type: 'edit' },
  reject: { flag: 'allow_ignore', type: 'ignore' },
  respond: { flag: 'allow_respond', type: 'response' },
}

/** Agent Inbox's `HumanInterrupt`, alone or in a list. The graph gets a list of `HumanResponse` either way. */
const agentInbox = shape(
  z.union([humanInterruptSchema, z.array(humanInterruptSchema).min(1)]),
  (value, { id }, options) =>
    Promise.all(
      [value].flat().map(async ({ action_request: { action, args }, config, description }, index) => {
        const allowed = Object.entries(INBOX_WORDS).flatMap(([choice, { flag }]) => (config[flag] ? choice : []))
        const reviewed = await review({ id: `${id} ${index}`, name: action, args, description, allowed }, options, true)
        const { type } = INBOX_WORDS[reviewed.type]
        if ('args' in reviewed) return { type, args: { action, args: reviewed.args } }
        return { type, args: reviewed.type === 'respond' ? reviewed.message : null }
      }),
    ),
)

function toDecision(reviewed: ReviewResult, name: string, editField: string): object {
  if ('message' in reviewed) return reviewed
  return reviewed.type === 'edit' ? { type: 'edit', [editField]: { name, args: reviewed.args } } : { type: 'approve' }
}

const batchSchema = z.object({
  actionRequests: z.array(actionSchema),
  reviewConfigs: z.array(
    z.object({
      actionName: z.string(),
      allowedDecisions: z.array(z.string()),
      argsSchema: jsonObjectSchema.optional(),
    }),
  ),
})

/** LangChain's `humanInTheLoopMiddleware`, which by default raises all of a turn's calls at once. */
const batchedMiddleware = shape(batchSchema, async ({ actionRequests, reviewConfigs }, { id }, options) => {
  const decisions = actionRequests.map(async (action, index) => {
    const config = reviewConfigs.find(({ actionName }) => actionName === action.name)
    const about = { id: `${id} ${index}`, schema: config?.argsSchema, allowed: config?.allowedDecisions ?? [] }
    return toDecision(await review({ ...action, ...about }, options), action.name, 'editedAction')
  })
  return { decisions: await Promise.all(decisions) }
})

const choiceSchema = z.object({ properties: z.object({ type: z.object({ const: z.string() }) }) })

/** The same middleware with `interruptMode: 'per_call'`, which names the allowed decisions only in its schema. */
const perCallMiddleware = shape(
  actionSchema.extend({ type: z.literal('tool_approval') }),
  async (action, { id, response_schema }, options) => {
    const { oneOf, anyOf } = Object(response_schema)
    const choices = z.array(choiceSchema).parse(oneOf ?? anyOf ?? [response_schema])
    const allowed = choices.map(({ properties }) => properties.type.const)
    return toDecision(await review({ ...action, id, allowed }, options), action.name, 'edited_action')
  },
)

export const ACTION_SHAPES: readonly Shape[] = [agentInbox, batchedMiddleware, perCallMiddleware]
