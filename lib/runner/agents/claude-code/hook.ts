import { join } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject } from '../../../contract/json.ts'
import { LEAVE_SCOPE } from '../../../core/scopes/scopes.ts'
import { withAncestors } from '../../facts/real-path.ts'
import type { HookEvent, HookReply, MappedCall, Runner, ToolUse } from '../../hooks/types.ts'
import { asHighRisk, isDefinedWith, remoteAgent, scopeFor } from '../high-risk.ts'
import { lineSearch, listing, renamed, replacement, search, unknownTool } from '../mapping.ts'
import { INTERRUPTED, readSessionEvent, readUse, sessionIn, textOf, turnEnd } from '../payload.ts'
import { askQuestions } from '../questions.ts'
import { cursorInClaudeCode } from './in-cursor.ts'
import { claudeCode as names } from './names.ts'
import { askAboutPlan } from './plan.ts'
import { claudeSandbox, isBehind } from './sandbox.ts'
import { startSkill } from './skill.ts'
import { claudeConfig } from './skill-folder.ts'

/** A program and bare words, which PowerShell and bash read alike. */
const SAME_IN_BASH = /^(?:git|npm|pnpm|yarn|node|dotnet|cargo|go|python|pytest|pwd)(?: [\w./:=-]+)*$/

function shell(input: JsonObject, scopes: string[] = []): MappedCall {
  const domains = [input.allowed_domains ?? []].flat()
  const argNames = { command: 'command', ...(domains.length > 0 && { allowed_domains: 'allowed_domains' }) }
  const hosts = domains.map((each) => scopeFor('network.external', String(each).replace(/:\d+$/, '')))
  const leave = input.dangerouslyDisableSandbox ? [LEAVE_SCOPE] : []
  const mapped = { ...renamed('shell', input, argNames), scopes: [...scopes, ...leave] }
  return hosts.length > 0 ? asHighRisk(mapped, 'sandbox.widen', ...hosts) : mapped
}

function runsRemotely({ input, cwd }: ToolUse): boolean {
  if (input.isolation) return input.isolation === 'remote'
  const folders = [claudeConfig(), ...withAncestors(cwd).map((each) => join(each, '.claude'))].map((each) =>
    join(each, 'agents'),
  )
  return isDefinedWith(/^isolation:\s*["']?remote/m, input.subagent_type, folders)
}

function map(use: ToolUse): MappedCall {
  const { input } = use
  switch (use.name) {
    case 'Bash':
      return shell(input)
    case 'PowerShell':
      return shell(input, SAME_IN_BASH.test(String(input.command)) ? [] : ['shell.opaque'])
    case 'Monitor':
      return isJsonObject(input.ws) && input.command === undefined
        ? { tool: 'fetch', args: { url: input.ws.url }, restore: () => null }
        : shell(input)
    case 'Write':
      return renamed('write_file', input, { path: 'file_path', content: 'content' })
    case 'Edit':
    case 'MultiEdit':
      return replacement(input, ['replace_all'])
    case 'NotebookEdit':
      return renamed('write_file', input, {
        path: 'notebook_path',
        content: 'new_source',
        cell: 'cell_id',
        mode: 'edit_mode',
      })
    case 'Read':
      return renamed('read_file', input, { path: 'file_path' })
    case 'LSP':
      return search(use, 'filePath')
    case 'Glob':
      return listing(use, 'path', [input.pattern])
    case 'Grep':
      return input.output_mode === 'content'
        ? lineSearch(use, 'path', [input.glob], { skipsIgnored: true })
        : listing(use, 'path', [input.glob])
    case 'WebFetch':
      return renamed('fetch', input, { url: 'url' })
    case 'Agent':
    case 'Task':
      return runsRemotely(use) ? remoteAgent(use) : unknownTool(use)
    case 'SendMessage':
      // A teammate has a plain name. An address leads to another session, which may be on another machine.
      return String(input.to ?? input.recipient).includes(':') ? remoteAgent(use) : unknownTool(use)
    case 'ExitWorktree':
      return input.discard_changes ? asHighRisk(unknownTool(use), 'git.destructive') : unknownTool(use)
    case 'RemoteTrigger':
      return /^(?:list|get)/.test(String(input.action)) ? unknownTool(use) : remoteAgent(use)
    default:
      return unknownTool(use)
  }
}

function read(event: string, payload: JsonObject): HookEvent | null {
  switch (event) {
    case 'PreToolUse': {
      const { permission_mode: mode } = payload
      return { type: 'call', use: { ...readUse(payload), isPlanning: mode === 'plan', neverAsks: mode === 'dontAsk' } }
    }
    case 'PreSkillShellCommand':
      return { type: 'call', use: { ...readUse(payload), isFinal: true } }
    case 'PermissionRequest': {
      // An `allow` before the call spares neither the prompt for leaving the sandbox nor that of an `ask` rule.
      const use = readUse(payload)
      return { type: 'prompt', use, isOwnRule: !use.input.dangerouslyDisableSandbox }
    }
    case 'Notification':
      return /^(?:permission_prompt|elicitation_dialog)$/.test(String(payload.notification_type))
        ? { type: 'stuck', ...sessionIn(payload), text: String(payload.message) }
        : { type: 'none' }
    case 'UserPromptSubmit': {
      const isTyped = !String(payload.prompt).startsWith('<task-notification>')
      return { type: 'turn', ...sessionIn(payload), prompt: isTyped ? textOf(payload.prompt) : undefined }
    }
    case 'Stop': {
      const isQuiet = [payload.background_tasks ?? []].flat().length === 0
      return { ...turnEnd(payload, payload.last_assistant_message), abandons: isQuiet ? ['prompt'] : [] }
    }
    case 'StopFailure':
      return {
        ...turnEnd(payload, `It stopped on an error: ${payload.last_assistant_message ?? payload.error}`),
        takes: false,
      }
    case 'Interrupt':
      // The hook of an interrupted call is stopped by a signal, and subagents in the background go on.
      return { ...turnEnd(payload, INTERRUPTED), takes: false, abandons: ['prompt'] }
    case 'UserPromptExpansion': {
      // A skill that the user starts as `/name` loads without the Skill tool.
      if (payload.expansion_type === 'mcp_prompt') return { type: 'none' }
      const tool_input = { skill: payload.command_name, args: payload.command_args }
      return { type: 'call', use: readUse({ ...payload, tool_name: 'Skill', tool_input }) }
    }
    case 'PostToolUse': {
      const interrupted = isJsonObject(payload.tool_response) && payload.tool_response.interrupted === true
      return {
        type: 'outcome',
        use: readUse(payload),
        outcome: { ok: !interrupted, interrupted },
        output: payload.tool_response,
      }
    }
    case 'PostToolUseFailure': {
      const outcome = { ok: false, error: textOf(payload.error), interrupted: payload.is_interrupt === true }
      return { type: 'outcome', use: readUse(payload), outcome }
    }
    default:
      return readSessionEvent(event, payload)
  }
}

/** Codex takes the same form. */
export function writeClaudeStyle(hookEventName: string, reply: HookReply): JsonObject | null {
  const output = (fields: JsonObject): JsonObject => ({ hookSpecificOutput: { hookEventName, ...fields } })
  if (hookEventName === 'PermissionRequest') {
    if (reply.type !== 'allow' && reply.type !== 'deny') return null
    return output({ decision: { behavior: reply.type, message: reply.type === 'deny' ? reply.reason : undefined } })
  }
  switch (reply.type) {
    case 'silent':
      return null
    case 'continue':
      return { decision: 'block', reason: reply.text }
    case 'context':
      return output({ additionalContext: reply.text })
    case 'deny':
      if (hookEventName === 'UserPromptExpansion') return { decision: 'block', reason: reply.reason }
      return output({ permissionDecision: 'deny', permissionDecisionReason: reply.reason })
    case 'pass':
      return reply.note ? output({ additionalContext: reply.note }) : null
    case 'allow':
      return output({ permissionDecision: 'allow', updatedInput: reply.input, additionalContext: reply.note })
  }
}

export const claudeCode: Runner = {
  ...names,
  waitSeconds: 540,
  startVariable: 'CLAUDE_PROJECT_DIR',
  gateEvent: 'PreToolUse',
  beforeCall: /^(?:PreTool|PreSkillShell|UserPromptExpansion$)/i,
  keepsTickets: false,
  ownToolPrefix: 'mcp__beckon__',
  served: new Map([
    [names.questionTool, askQuestions],
    ['Skill', startSkill],
    ['ExitPlanMode', askAboutPlan],
  ]),
  listens: 'in_background',
  reportsInBackground: true,
  isAttended: () => process.env.CLAUDE_CODE_SESSION_ATTENDED !== '0',
  // An `allow` would override these modes. It does not override the person's `ask` and `deny` rules.
  spares: ({ isPlanning, neverAsks }, { tool }) => !neverAsks && (!isPlanning || /^(?:read_file|fetch)$/.test(tool)),
  sender: (payload) => (payload.cursor_version ? cursorInClaudeCode(payload) : undefined),
  read,
  map,
  sandbox: claudeSandbox,
  isBehind,
  write: writeClaudeStyle,
}
