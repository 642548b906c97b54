import type { JsonObject } from '../../../contract/common.ts'
import { hostOfUrl } from '../../../core/scopes/hosts.ts'
import { LEAVE_SCOPE } from '../../../core/scopes/scopes.ts'
import type { HookEvent, HookReply, MappedCall, Runner, ToolUse } from '../../hooks/types.ts'
import { HOW_TO_ASK } from '../../sandbox/advice.ts'
import { withoutEntering } from '../../sandbox/enter.ts'
import { writeClaudeStyle } from '../claude-code/hook.ts'
import { asHighRisk, scopeFor } from '../high-risk.ts'
import { renamed, unknownTool } from '../mapping.ts'
import { INTERRUPTED, readSessionEvent, readUse, sessionIn, textOf, turnEnd } from '../payload.ts'
import { askInstead } from '../questions.ts'
import { codex as names } from './names.ts'
import { mapPatch, patchInShell, patchScopes } from './patch.ts'
import { queueOf } from './queue.ts'
import { codexSandbox, isBehind } from './sandbox.ts'
import { escalates, outcomeOf, wasRefusedHost } from './transcript.ts'

/** What Codex asks about after the call has passed the gate, as tools. */
export const LEAVE_SANDBOX = 'leave_sandbox'
const REACH_HOST = 'reach_host'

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
      return {
        tool: 'shell',
        args: { command: withoutEntering(String(input.command)) },
        scopes: [LEAVE_SCOPE],
        restore: () => null,
      }
    case REACH_HOST: {
      const mapped = { tool: 'fetch', args: { url: input.url }, restore: () => null }
      return asHighRisk(mapped, scopeFor('network.external', hostOfUrl(String(input.url))))
    }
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
    transcript: textOf(payload.transcript_path),
  }
}

/** What a prompt asks for beyond the call. A hook is told only a reason, which for an exit is the model's own, or none. */
function beyondTheCall(use: ToolUse): ToolUse | undefined {
  if (use.name !== 'Bash') return undefined
  const reason = textOf(use.input.description)
  const escalated = escalates({ ...use, input: { command: withoutEntering(String(use.input.command)) } })
  const url = /^network-access (\w+:\/\/\S+)$/.exec(reason ?? '')?.[1]
  if (url && escalated === false) return { ...use, name: REACH_HOST, input: { url } }
  return reason || escalated ? { ...use, name: LEAVE_SANDBOX } : undefined
}

function read(event: string, payload: JsonObject): HookEvent | null {
  switch (event) {
    case 'PreToolUse': {
      const use = toolUseOf(payload)
      if (wasRefusedHost(use.transcript))
        use.advice = `Beckon: the sandbox ended the last command, for a host or port that is not granted. ${HOW_TO_ASK}`
      return payload.review_only === true ? { type: 'review', use } : { type: 'call', use, again: Boolean(use.parent) }
    }
    case 'PermissionRequest': {
      const use = toolUseOf(payload)
      return { type: 'prompt', use, unforeseen: beyondTheCall(use) }
    }
    case 'UserPromptSubmit':
      // A subagent's prompts are its parent's words.
      return payload.agent_id
        ? { type: 'none' }
        : { type: 'turn', ...sessionIn(payload), prompt: textOf(payload.prompt) }
    case 'Stop':
      return turnEnd(payload, payload.last_assistant_message)
    case 'Interrupt':
      return { ...turnEnd(payload, INTERRUPTED), takes: false, abandons: ['call', 'prompt'] }
    case 'PostToolUse': {
      const outcome = outcomeOf(payload)
      return outcome
        ? { type: 'outcome', use: toolUseOf(payload), outcome, output: payload.tool_response }
        : { type: 'none' }
    }
    default:
      return readSessionEvent(event, payload)
  }
}

function write(hookEventName: string, reply: HookReply): JsonObject | null {
  if (reply.type !== 'allow' || hookEventName === 'PermissionRequest') return writeClaudeStyle(hookEventName, reply)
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
  served: new Map([['request_user_input', askInstead]]),
  queueOf,
  // Its other prompts guard its sandbox, or follow from a mode that the person chose.
  spares: ({ name }) => name.startsWith('mcp__'),
  read,
  map,
  sandbox: codexSandbox,
  isBehind,
  write,
}
