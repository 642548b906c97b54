import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject } from '../../../contract/json.ts'
import type { CallOutcome, HookEvent, HookReply, MappedCall, Runner, ToolUse } from '../../hooks/types.ts'
import { wrapping } from '../../sandbox/ways.ts'
import { lineSearch, renamed, replacement, unknownTool } from '../mapping.ts'
import { INTERRUPTED, parseObject, readUse, requireText, textOf } from '../payload.ts'
import { cursor as names } from './names.ts'

function map(use: ToolUse): MappedCall {
  const { input } = use
  // Cursor does not document the arguments of its file tools, and both spellings are reported.
  const path = 'file_path' in input ? 'file_path' : 'path'
  switch (use.name) {
    case 'Shell':
      return { ...renamed('shell', input, { command: 'command' }), folder: textOf(input.working_directory) }
    case 'Read':
      return renamed('read_file', input, { path })
    case 'Grep':
      return lineSearch(use, path, [input.glob], { skipsIgnored: true })
    case 'Write':
      return path === 'file_path' && ('old_string' in input || 'edits' in input)
        ? replacement(input, ['replace_all'])
        : renamed('write_file', input, { path, content: 'contents' in input ? 'contents' : 'content' })
    case 'Delete':
      return renamed('delete_file', input, { path })
    case 'WebFetch':
      return renamed('fetch', input, { url: 'url' })
    default:
      return unknownTool(use)
  }
}

/** Older versions name no server, only how it is started. */
const isBeckonServer = ({ mcp_server_name: name, command }: JsonObject): boolean =>
  name === undefined ? /^beckon$|\bbeckon(?:\.js)?['"]? mcp\b/.test(String(command)) : name === 'beckon'

function toolUseOf(payload: JsonObject, fields: JsonObject = {}): ToolUse {
  const { tool_input: input, workspace_roots: roots } = payload
  return readUse({
    ...payload,
    session_id: requireText(payload, 'conversation_id'),
    cwd: textOf(payload.cwd) ?? (Array.isArray(roots) ? roots[0] : undefined),
    tool_input: typeof input === 'string' ? parseObject(input, 'its tool_input') : input,
    ...fields,
  })
}

const conversationIn = (payload: JsonObject): { session: string; cwd: string } => ({
  session: requireText(payload, 'conversation_id'),
  cwd: textOf([payload.workspace_roots].flat()[0] ?? payload.cwd) ?? process.cwd(),
})

function outcomeOf({ tool_output: output }: JsonObject): CallOutcome {
  const text = isJsonObject(output) ? JSON.stringify(output) : String(output)
  return /^\{.*(?<!\\)"exit_?code":\s*-?[1-9]/is.test(text) ? { ok: false, error: text } : { ok: true }
}

function read(event: string, payload: JsonObject): HookEvent | null {
  switch (event) {
    case 'sessionStart':
    case 'sessionEnd':
      return { type: event === 'sessionStart' ? 'start' : 'end', session: requireText(payload, 'conversation_id') }
    case 'beforeSubmitPrompt':
      return { type: 'turn', ...conversationIn(payload), prompt: textOf(payload.prompt) }
    case 'afterAgentResponse':
      return { type: 'said', ...conversationIn(payload), text: textOf(payload.text) ?? '' }
    case 'stop': {
      const end = { type: 'finish', ...conversationIn(payload), message: undefined, takes: false } as const
      if (payload.status === 'aborted') return { ...end, message: INTERRUPTED, abandons: ['call'] }
      return payload.status === 'error' ? { ...end, message: 'It stopped on an error.' } : { ...end, takes: true }
    }
    case 'preToolUse':
      // It seldom names a tool's server. A tool that is named like Beckon's own is checked in beforeMCPExecution.
      return {
        type: 'call',
        use: { ...toolUseOf(payload), isForeign: 'mcp_server_name' in payload && !isBeckonServer(payload) },
      }
    case 'beforeShellExecution': {
      const fields = { tool_name: 'Shell', tool_input: { command: payload.command } }
      return { type: 'call', use: { ...toolUseOf(payload, fields), isFinal: true }, again: true }
    }
    case 'beforeMCPExecution':
      return {
        type: 'call',
        use: {
          ...toolUseOf(payload, { tool_name: `MCP:${requireText(payload, 'tool_name')}` }),
          isForeign: !isBeckonServer(payload),
        },
        again: true,
      }
    case 'postToolUse':
      return { type: 'outcome', use: toolUseOf(payload), outcome: outcomeOf(payload) }
    case 'postToolUseFailure': {
      const interrupted = payload.is_interrupt === true || payload.failure_type === 'permission_denied'
      return {
        type: 'outcome',
        use: toolUseOf(payload),
        outcome: { ok: false, error: textOf(payload.error_message), interrupted },
      }
    }
    default:
      return null
  }
}

/** With `failClosed`, printing nothing blocks, so there is always a reply. */
function write(event: string, reply: HookReply): JsonObject {
  switch (reply.type) {
    case 'silent':
      return event === 'beforeSubmitPrompt' ? { continue: true } : {}
    case 'continue':
      return { followup_message: reply.text }
    case 'context':
      return { additional_context: reply.text }
    case 'deny':
      return { permission: 'deny', user_message: reply.reason, agent_message: reply.reason }
    default:
      // Only preToolUse can change a call. Elsewhere an edit, which always has a note, must not let the original run.
      if (reply.input && reply.note && event !== 'preToolUse')
        return write(event, { type: 'deny', reason: `Nothing ran; make the edited call yourself. ${reply.note}` })
      return { permission: 'allow', updated_input: reply.input }
  }
}

export const cursor: Runner = {
  ...names,
  waitSeconds: 50,
  startVariable: 'CURSOR_PROJECT_DIR',
  gateEvent: 'preToolUse',
  beforeCall: /^(?:preTool|before(?:Shell|MCP))/i,
  keepsTickets: true,
  notesFollow: true,
  ownToolPrefix: 'MCP:',
  listens: 'until_a_key',
  read,
  map,
  sandbox: (call) => (call.use.isFinal ? null : wrapping(call)),
  write,
}
