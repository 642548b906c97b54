import { z } from 'zod'
import { LIMITS, nameSchema, sessionNameSchema } from './common.ts'
import { interactionResultSchema, optionTaskSchema, suppliedOptionsSchema } from './interactions.ts'
import { actionSchema, newRequestSchema, resultSchema, statusSchema } from './requests.ts'
import { messagesSchema } from './session-operations.ts'
import { sessionReportSchema, sessionSchema } from './sessions.ts'
import { triggerSchema } from './skills.ts'

/** What a model is told about one of Beckon's tools. The MCP servers and the prompt text both read these. */
export interface ToolText<Input extends z.ZodObject = z.ZodObject> {
  name: string
  title: string
  description: string
  inputSchema: Input
}

const toolText = <Input extends z.ZodObject>(text: ToolText<Input>): ToolText<Input> => text

/** Under the 60 s at which most MCP clients cut a call off. */
export const DEFAULT_TOOL_WAIT_SECONDS = 45

const toolWaitSchema = z
  .number()
  .min(0)
  .optional()
  .describe(
    `Seconds to wait before returning "pending": ${DEFAULT_TOOL_WAIT_SECONDS} by default, at most ${LIMITS.waitSeconds}. 0 does not block.`,
  )

export const toolReplySchema = z.object({
  request_id: z.string(),
  status: statusSchema,
  result: resultSchema.nullable().describe('Null while the request is pending.'),
  url: z.string().describe('The page on which a person decides it.'),
  interaction: interactionResultSchema.optional().describe('For a request from a skill: what it means for the skill.'),
  next: z.string().optional().describe('While it is pending: what to do now.'),
})
export type ToolReply = z.infer<typeof toolReplySchema>

export const HUMAN_ASK = toolText({
  name: 'human_ask',
  title: 'Ask a person',
  description: [
    'Ask a person for something only they know (dimension "information") or for their judgement ("capabilities").',
    'Use it only when you are blocked, or when a wrong guess is costly. Never ask just to confirm.',
    'Give options or a JSON Schema to get a typed answer in result.value, and a topic so that the answer can be kept.',
    'Never ask for a password, key or payment in a form: send a url where the person can do it.',
    'An answer is never permission; for that, use human_consent.',
    'If status is "pending", do other work and call human_wait later. Then follow result.guidance.',
  ].join(' '),
  inputSchema: newRequestSchema.omit({ scopes: true, action: true, grant: true }).extend({
    dimension: z
      .enum(
        ['information', 'capabilities'],
        'Must be "information" or "capabilities". For permission, use human_consent.',
      )
      .default('information'),
    wait_seconds: toolWaitSchema,
  }),
})

export const HUMAN_CONSENT = toolText({
  name: 'human_consent',
  title: 'Ask a person for permission',
  description: [
    'Ask a person for permission, only just before an irreversible, external or security-relevant step,',
    'or once for a whole plan (scopes, a session, and grant {"lasts": "session"}).',
    'Give the exact action, or scopes such as git.push, filesystem.delete:PATH, network.external:HOST or release.publish.',
    'Go on only if result.approved is true, and then with result.args, which the person may have edited.',
    'A denial or an expiry is no consent, and another route to the same effect is not allowed either.',
    'If status is "pending", do other work and call human_wait later.',
  ].join(' '),
  inputSchema: newRequestSchema.omit({ options: true, schema: true }).extend({
    dimension: z.literal('authority', 'Must be "authority". For a question, use human_ask.').default('authority'),
    wait_seconds: toolWaitSchema,
  }),
})

export const HUMAN_WAIT = toolText({
  name: 'human_wait',
  title: 'Wait for a person',
  description:
    'Go on waiting for a request that is still pending. It returns as soon as a person decides, and never asks them again.',
  inputSchema: z.strictObject({
    request_id: nameSchema.describe('From the reply that said "pending".'),
    wait_seconds: toolWaitSchema,
  }),
})

export const HUMAN_PROFILE = toolText({
  name: 'human_profile',
  title: 'Read who can help',
  description: [
    'Read who can help and with what, the answers that people have already given, your level, and the grants you hold.',
    'It interrupts nobody. Call it at the start of a task, and before asking something that may already be known.',
  ].join(' '),
  inputSchema: z.strictObject({ session: sessionNameSchema.optional().describe('Include this session’s grants.') }),
})

export const interactReplySchema = toolReplySchema.partial().extend({
  status: z.enum([...statusSchema.options, 'needs_options']),
  option_tasks: z.array(optionTaskSchema).optional(),
})

export const HUMAN_INTERACT = toolText({
  name: 'human_interact',
  title: 'Run a skill’s interaction',
  description: [
    'Put one block of a skill’s INTERACTIONS.md to a person, at the point where the skill says to. Name it by id, phase or trigger.',
    'Give the skill’s folder as skill; where the server cannot read your files, give its name, and the block’s text as yaml.',
    'If status is "needs_options", work out the options in option_tasks and call again. If "pending", do other work and call human_wait later.',
    'The answers are in interaction.values. Stop the skill unless interaction.proceed is true.',
    'Only an on-confirmation block authorises: give it the exact action, and run that only if interaction.authorized is true.',
  ].join(' '),
  inputSchema: newRequestSchema.pick({ context: true, session: true, timeout_ms: true }).extend({
    skill: z.string().min(1).max(4096).describe('Its folder, or its name.'),
    id: nameSchema.optional(),
    phase: nameSchema.optional(),
    trigger: triggerSchema.optional(),
    yaml: z
      .string()
      .max(256 * 1024)
      .optional()
      .describe('The text of INTERACTIONS.md, or of the one block, unchanged.'),
    version: nameSchema.optional().describe('With yaml: the skill’s version.'),
    options: suppliedOptionsSchema.optional(),
    action: actionSchema
      .pick({ tool: true, args: true, cwd: true })
      .optional()
      .describe('For on-confirmation: the exact call, such as {"tool": "shell", "args": {"command": "git push"}}.'),
    resume_token: nameSchema.optional().describe('From an earlier result of this block, to get its answer again.'),
    wait_seconds: toolWaitSchema,
  }),
})

const sessionField = sessionNameSchema.optional().describe('A name for this run, the same in every call.')

export const reportReplySchema = sessionSchema.pick({ id: true, state: true, paused: true })

export const HUMAN_REPORT = toolText({
  name: 'human_report',
  title: 'Report your work',
  description: [
    'Tell your owner what this session is doing: its title as you begin, and state "finished" with your last message as you end.',
    'They may be away from this conversation, so after finishing call human_messages for their reply.',
  ].join(' '),
  inputSchema: sessionReportSchema
    .pick({ state: true, title: true, branch: true, message: true })
    .extend({ session: sessionField }),
})

export const messagesReplySchema = messagesSchema.extend({ guidance: z.string().optional() })

export const HUMAN_MESSAGES = toolText({
  name: 'human_messages',
  title: 'Receive your owner’s messages',
  description:
    'Take the instructions that your owner has sent to this session, waiting a while if there are none. Each comes once. A message is never permission.',
  inputSchema: z.strictObject({
    session: sessionField,
    wait_seconds: toolWaitSchema.describe(
      `Seconds to wait for one: ${DEFAULT_TOOL_WAIT_SECONDS} by default. 0 does not block.`,
    ),
  }),
})

/** The tools that call a person, which the prompt text teaches. */
export const TOOL_TEXTS: readonly ToolText[] = [HUMAN_ASK, HUMAN_CONSENT, HUMAN_WAIT, HUMAN_PROFILE, HUMAN_INTERACT]
