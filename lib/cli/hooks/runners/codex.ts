import type { JsonObject } from '../../../contract/common.ts'
import { renamed, unknownTool } from '../mapping.ts'
import { readSessionEvent, readUse, textOf } from '../payload.ts'
import type { HookEvent, Mapped, Reply, Runner, ToolUse } from '../types.ts'
import { writeClaudeStyle } from './claude-code.ts'
import { endingOf } from './codex-ending.ts'
import { mapPatch, patchScopes } from './codex-patch.ts'

function map(use: ToolUse): Mapped {
  const { input } = use
  switch (use.name) {
    case 'Bash': {
      const command = String(input.command)
      // Codex applies a patch that is handed to this command itself.
      const scopes = /\bapply_?patch\b/.test(command) ? patchScopes(command) : []
      return { ...renamed('shell', input, { command: 'command' }), folder: textOf(input.workdir), scopes }
    }
    case 'apply_patch':
      return mapPatch(input)
    case 'view_image':
      return renamed('read_file', input, { path: 'path' })
    default:
      return unknownTool(use)
  }
}

function read(event: string, payload: JsonObject): HookEvent | null {
  switch (event) {
    case 'PreToolUse':
      return { type: 'call', use: readUse(payload) }
    case 'PermissionRequest':
      return { type: 'prompt', use: readUse(payload) }
    case 'PostToolUse':
      return { type: 'outcome', use: readUse(payload), ending: endingOf(payload) }
    default:
      return readSessionEvent(event, payload)
  }
}

function write(hookEventName: string, reply: Reply): JsonObject | null {
  if (reply.type !== 'allow') return writeClaudeStyle(hookEventName, reply)
  if (hookEventName === 'PermissionRequest')
    return { hookSpecificOutput: { hookEventName, decision: { behavior: 'allow' } } }
  // Codex takes an `allow` with no new input for a broken hook.
  return writeClaudeStyle(hookEventName, reply.input ? reply : { ...reply, type: 'pass' })
}

export const codex: Runner = {
  name: 'codex',
  waitSeconds: 540,
  gateEvent: 'PreToolUse',
  keepsTickets: true,
  bookkeeping:
    /^(?:update_plan|request_user_input|tool_search|(?:get|create|update)_goal|(?:spawn|wait|close|resume)_agent|send_input|list_agent(?:s|_models)|list_mcp_resource(?:s|_templates))$/,
  ownToolPrefix: 'mcp__beckon__',
  read,
  map,
  write,
}
