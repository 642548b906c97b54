import { z } from 'zod'
import { levelSchema, namedSchema, sessionNameSchema, textSchema, timestampSchema } from './common.ts'
import { grantSchema } from './grants.ts'

export const MESSAGE_LENGTH = 20_000
export const messageTextSchema = textSchema(MESSAGE_LENGTH)

const changedFileSchema = z.strictObject({
  path: textSchema(4096),
  added: z.int().min(0).default(0).describe('Lines.'),
  removed: z.int().min(0).default(0),
})
export type ChangedFile = z.infer<typeof changedFileSchema>

const changesSchema = z.strictObject({
  files: z.array(changedFileSchema).max(1000),
  commits: z.int().min(0).default(0),
})
export type Changes = z.infer<typeof changesSchema>

export const sessionReportSchema = z.strictObject({
  session: sessionNameSchema,
  state: z.enum(['working', 'finished']).optional().describe('`finished`: its turn is over, and it awaits its owner.'),
  title: z.string().optional().describe('Its task. The first 200 characters are kept.'),
  branch: z.string().max(1000).optional(),
  message: z.string().optional().describe('Markdown: the turn’s last message, or a word on its progress.'),
  prompt: z.string().optional().describe('What the person typed at the runner. The first becomes the title.'),
  root: textSchema(4096).optional().describe('The root of the session, should this report begin it.'),
  changes: changesSchema.optional().describe('All that it has changed so far. It replaces the last report’s.'),
})
export type SessionReport = z.infer<typeof sessionReportSchema>

const ownersText = z.string().nullable().describe('Null for people other than the agent’s owner.')

/** Enough to say which session a request is from. */
export const sessionLabelSchema = z.object({ id: z.string(), title: ownersText, branch: z.string().nullable() })
export type SessionLabel = z.infer<typeof sessionLabelSchema>

export const sessionSchema = sessionLabelSchema.extend({
  agent: namedSchema.extend({ owner_id: z.string() }),
  name: z.string(),
  root: z.string().nullable(),
  state: z.enum(['working', 'waiting', 'finished', 'ended']).describe('`waiting`: a request of its is pending.'),
  state_since: timestampSchema,
  last_message: ownersText,
  last_action: z.object({ summary: z.string(), at: timestampSchema }).nullable(),
  awaits: z
    .array(z.object({ id: z.string(), question: z.string(), mine: z.boolean() }))
    .describe('Its pending requests, oldest first, with a change of level last. `mine`: it went to the reader.'),
  turn_request_id: z.string().nullable().describe('For the owner: the card of its finished turn, until that clears.'),
  paused: z.boolean(),
  level: levelSchema,
  grants: z.array(grantSchema).describe('Those in force for this session alone.'),
  changes: changesSchema
    .extend({ file_count: z.int(), added: z.int(), removed: z.int() })
    .nullable()
    .describe('As last reported. In a list, `files` is empty.'),
  started_at: timestampSchema,
  last_seen_at: timestampSchema,
})
export type Session = z.infer<typeof sessionSchema>
