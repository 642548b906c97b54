import { join } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject, objectOf } from '../../../contract/json.ts'
import { hostOfUrl } from '../../../core/scopes/hosts.ts'
import { withAncestors } from '../../facts/real-path.ts'
import type { CallOutcome, HookEvent, HookReply, MappedCall, Runner, ToolUse } from '../../hooks/types.ts'
import { asHighRisk, isDefinedWith, remoteAgent, scopeFor } from '../high-risk.ts'
import { lineSearch, listing, renamed, replacement, unknownTool } from '../mapping.ts'
import { readSessionEvent, readUse, sessionIn, textOf, turnEnd } from '../payload.ts'
import { askInstead } from '../questions.ts'
import { gemini as names } from './names.ts'
import { geminiHome, geminiSandbox } from './sandbox.ts'
import { wasCancelled } from './transcript.ts'

/** The addresses are somewhere in a prompt, so the prompt is what a person edits. */
function webFetch(use: ToolUse): MappedCall {
  const { input } = use
  if (textOf(input.url)) return renamed('fetch', input, { url: 'url' })
  const urlsIn = (text: unknown): string[] => String(text).match(/\bhttps?:\/\/\S*[^\s.,;:!?)'">]/gi) ?? []
  const [url, ...others] = urlsIn(input.prompt)
  if (!url) return otherTool(use)
  function restore(edited: JsonObject): JsonObject | null {
    const prompt = String(edited.prompt).replace(url ?? '', () => String(edited.url))
    return urlsIn(prompt)[0] === edited.url ? { ...input, prompt } : null
  }
  const scopes = others.map((other) => `network.external:${hostOfUrl(other) ?? '*'}`)
  return { tool: 'fetch', args: { url, prompt: input.prompt }, scopes, restore }
}

/** Gemini merges an edit over the arguments, so one that the person took out would still run. */
function otherTool(use: ToolUse): MappedCall {
  const keepsAll = (edited: JsonObject): boolean => Object.keys(use.input).every((key) => Object.hasOwn(edited, key))
  return { ...unknownTool(use), restore: (edited) => (keepsAll(edited) ? edited : null) }
}

function shell(input: JsonObject): MappedCall {
  const { additional_permissions: asked } = input
  const widens = isJsonObject(asked) && Object.keys(asked).length > 0
  const argNames = { command: 'command', ...(widens && { additional_permissions: 'additional_permissions' }) }
  const mapped = { ...renamed('shell', input, argNames), folder: textOf(input.dir_path) }
  if (!widens) return mapped
  const files = objectOf(asked.fileSystem)
  const paths = ['read', 'write'].flatMap((kind) =>
    [files[kind] ?? []].flat().map((path) => scopeFor(`filesystem.${kind}`, path)),
  )
  return asHighRisk(mapped, 'sandbox.widen', ...(asked.network ? ['network.external'] : []), ...paths)
}

function runsRemotely({ input, cwd }: ToolUse): boolean {
  const folders = [geminiHome(), ...withAncestors(cwd)].map((each) => join(each, '.gemini/agents'))
  return isDefinedWith(/^[ \t-]*(?:kind:\s*["']?remote|agent_card_\w+:)/m, input.agent_name, folders)
}

function map(use: ToolUse): MappedCall {
  const { input } = use
  switch (use.name) {
    case 'run_shell_command':
      return shell(input)
    case 'invoke_agent':
      return runsRemotely(use) ? remoteAgent(use, otherTool(use)) : otherTool(use)
    case 'write_file':
      return renamed('write_file', input, { path: 'file_path', content: 'content' })
    case 'replace':
      return replacement(input, ['allow_multiple', 'expected_replacements'])
    case 'read_file':
      return renamed('read_file', input, { path: 'file_path' })
    case 'read_many_files':
      return lineSearch(use, 'dir_path', [input.include, input.paths].flat())
    case 'list_directory':
      return listing(use, 'dir_path')
    case 'glob':
      return listing(use, 'dir_path', [input.pattern])
    case 'grep_search':
    case 'search_file_content':
      return lineSearch(use, 'dir_path', [input.include_pattern], { ignoresCase: true })
    case 'web_fetch':
      return webFetch(use)
    default:
      return otherTool(use)
  }
}

/** A command that exits with a failure is no `error` to Gemini; only its text says so. */
function outcomeOf({ tool_name, tool_response }: JsonObject): CallOutcome {
  const { error, llmContent } = objectOf(tool_response)
  const text = (tool_name === 'run_shell_command' && textOf(llmContent)) || ''
  if (/^(?:<\w+>\s*)?Command was cancelled by user/.test(text)) return { ok: false, interrupted: true }
  if (error) return { ok: false, error: textOf(isJsonObject(error) ? error.message : error) }
  return /^Exit Code: -?[1-9]/m.test(text) ? { ok: false, error: text } : { ok: true }
}

function read(event: string, payload: JsonObject): HookEvent | null {
  switch (event) {
    case 'BeforeTool':
      return { type: 'call', use: { ...readUse(payload), transcript: textOf(payload.transcript_path) } }
    case 'BeforeAgent':
      return { type: 'turn', ...sessionIn(payload), prompt: textOf(payload.prompt) }
    case 'AfterAgent':
      return { ...turnEnd(payload, payload.prompt_response), accumulates: true }
    case 'Notification':
      return payload.notification_type === 'ToolPermission'
        ? { type: 'stuck', ...sessionIn(payload), text: String(payload.message) }
        : { type: 'none' }
    case 'AfterTool':
      return { type: 'outcome', use: readUse(payload), outcome: outcomeOf(payload) }
    default:
      return readSessionEvent(event, payload)
  }
}

function write(hookEventName: string, reply: HookReply): JsonObject | null {
  switch (reply.type) {
    case 'silent':
      return null
    case 'continue':
      return { decision: 'block', reason: reply.text }
    case 'context':
      return { hookSpecificOutput: { hookEventName, additionalContext: reply.text } }
    case 'deny':
      return { decision: 'deny', reason: reply.reason }
    case 'pass':
      return reply.note ? { systemMessage: reply.note } : null
    case 'allow': {
      const hookSpecificOutput = reply.input && { hookEventName, tool_input: reply.input }
      return { decision: 'allow', systemMessage: reply.note, hookSpecificOutput }
    }
  }
}

export const gemini: Runner = {
  ...names,
  waitSeconds: 50,
  startVariable: 'GEMINI_PROJECT_DIR',
  gateEvent: 'BeforeTool',
  beforeCall: /^BeforeTool$/i,
  keepsTickets: true,
  notesFollow: true,
  ownToolPrefix: 'mcp_beckon_',
  served: new Map([['ask_user', askInstead]]),
  listens: 'until_a_key',
  wasCancelled,
  read,
  map,
  sandbox: geminiSandbox,
  write,
}
