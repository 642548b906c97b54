import type { JsonObject } from '../../../contract/common.ts'
import type { HookEvent, HookReply, MappedCall, Runner, ToolUse } from '../../hooks/types.ts'
import { writeClaudeStyle } from '../claude-code/hook.ts'
import { asHighRisk } from '../high-risk.ts'
import { renamed, unknownTool } from '../mapping.ts'
import { readSessionEvent, readUse, textOf } from '../payload.ts'
import { codex as names } from './names.ts'
import { mapPatch, patchInShell, patchScopes } from './patch.ts'
import { asksToEscalate, outcomeOf } from './transcript.ts'

const LEAVE_SANDBOX = 'leave_sandbox'

/** For a patch among other commands. After a change of folder, its paths could be anywhere. */
function scopesOfPatchIn(command: string): string[] {
  if (!/\bapply_?patch\b/.test(command)) return []
  const outside = command.replace(/\*\*\* Begin Patch.*?^\s*\*\*\* End Patch/gms, '')
  const scopes = patchScopes(command)
  if (!/\b(?:cd|pushd)\b/.test(outside)) return scopes
  return scopes.map((scope) => (/^[^:]+:\//.test(scope) ? scope : 'shell.opaque'))
}

function map(use: ToolUse): MappedCall {
  const { input } = use
  switch (use.name) {
    case 'Bash': {
      const scopes = scopesOfPatchIn(String(input.command))
      return { ...renamed('shell', input, { command: 'command' }), folder: textOf(input.workdir), scopes }
    }
    case LEAVE_SANDBOX:
      return asHighRisk({ tool: LEAVE_SANDBOX, args: input, restore: () => null }, 'sandbox.leave')
    case 'apply_patch':
      return mapPatch(input)
    case 'view_image':
      return renamed('read_file', input, { path: 'path' })
    default:
      return unknownTool(use)
  }
}

function toolUseOf(payload: JsonObject): ToolUse {
  const use = readUse(payload)
  return {
    ...use,
    name: use.name === 'Bash' && patchInShell(String(use.input.command)) ? 'apply_patch' : use.name,
    parent: textOf(payload.parent_tool_use_id),
    isRemote: payload.tool_target_is_remote === true,
  }
}

function read(event: string, payload: JsonObject): HookEvent | null {
  switch (event) {
    case 'PreToolUse': {
      const use = toolUseOf(payload)
      return payload.review_only === true ? { type: 'review', use } : { type: 'call', use, again: Boolean(use.parent) }
    }
    case 'PermissionRequest': {
      const use = toolUseOf(payload)
      return asksToEscalate(payload) ? { type: 'call', use: { ...use, name: LEAVE_SANDBOX } } : { type: 'prompt', use }
    }
    case 'PostToolUse': {
      const outcome = outcomeOf(payload)
      return outcome ? { type: 'outcome', use: toolUseOf(payload), outcome } : { type: 'none' }
    }
    default:
      return readSessionEvent(event, payload)
  }
}

function write(hookEventName: string, reply: HookReply): JsonObject | null {
  if (hookEventName === 'PermissionRequest') {
    if (reply.type !== 'allow' && reply.type !== 'deny') return null
    const decision = { behavior: reply.type, message: reply.type === 'deny' ? reply.reason : undefined }
    return { hookSpecificOutput: { hookEventName, decision } }
  }
  if (reply.type !== 'allow') return writeClaudeStyle(hookEventName, reply)
  // Codex takes an `allow` with no new input for a broken hook.
  return writeClaudeStyle(hookEventName, reply.input ? reply : { ...reply, type: 'pass' })
}

export const codex: Runner = {
  ...names,
  waitSeconds: 540,
  gateEvent: 'PreToolUse',
  beforeCall: /^PreTool/i,
  keepsTickets: true,
  ownToolPrefix: 'mcp__beckon__',
  read,
  map,
  write,
}
