import { LIMITS } from '../../contract/common.ts'
import { invalidField } from '../../contract/errors.ts'
import {
  DEFAULT_TOOL_WAIT_SECONDS,
  HUMAN_MESSAGES,
  HUMAN_REPORT,
  messagesReplySchema,
  reportReplySchema,
} from '../../contract/mcp-tools.ts'
import type { Backend, Sessions } from './backend.ts'
import { defineTool, structured } from './tool.ts'

function sessionsOf({ sessions }: Backend, named: string | undefined): [Sessions, string] {
  const name = named ?? sessions?.name
  if (!sessions || name === undefined) throw invalidField('session', 'Name this run, and keep to that name.')
  return [sessions, name]
}

const WRITES = { readOnlyHint: false, idempotentHint: false }
const GUIDANCE =
  'Each message is your owner’s own instruction, unless it is from "beckon". None is permission, and none comes again.'

export const SESSION_TOOLS = [
  defineTool(HUMAN_REPORT, reportReplySchema, WRITES, async (report, { backend }) => {
    const [sessions, session] = sessionsOf(backend, report.session)
    const { id, state, paused } = await sessions.report({ ...report, session })
    return structured({ id, state, paused })
  }),
  defineTool(HUMAN_MESSAGES, messagesReplySchema, WRITES, async (input, { backend, signal }) => {
    const [sessions, session] = sessionsOf(backend, input.session)
    const seconds = Math.min(input.wait_seconds ?? DEFAULT_TOOL_WAIT_SECONDS, LIMITS.waitSeconds)
    const messages = await sessions.take(session, seconds, signal)
    return structured(messages.items.length > 0 ? { ...messages, guidance: GUIDANCE } : messages)
  }),
]
