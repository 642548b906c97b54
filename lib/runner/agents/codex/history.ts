import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject, objectOf } from '../../../contract/json.ts'
import { shellLine } from '../../../core/shell/shell-line.ts'
import { attempt } from '../../facts/real-path.ts'
import type { History, Recorded, RecordedCall } from '../../replay/types.ts'
import { textOf } from '../payload.ts'
import { codex } from './names.ts'

type Tool = Pick<RecordedCall, 'name' | 'input'>

const SHELL_TOOL = /^(?:exec_command|shell_command|shell|local_shell|container\.exec)$/
/** They type into a command, or run a script whose own calls are recorded one by one. No hook is asked about them. */
const NO_HOOK = /^(?:write_stdin|exec|wait)$/
const REFUSAL = /^[^\n]{0,200}(?:rejected by user|blocked by \w+ hook)/i
const REMEMBERED_CALLS = 2000

function shellTool({ cmd, command = cmd, workdir, working_directory }: JsonObject): Tool {
  const words = Array.isArray(command) ? command.map(String) : null
  const [program = '', first = '', script] = words ?? []
  const folder = workdir ?? working_directory
  if (/^apply_?patch$/.test(program)) return { name: 'apply_patch', input: { command: first, workdir: folder } }
  const isScript = words?.length === 3 && /(?:^|\/)(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(first)
  const line = words ? (isScript ? script : shellLine(words)) : command
  if (typeof line !== 'string') throw new Error('a shell call has no command')
  return { name: 'Bash', input: { command: line, workdir: folder } }
}

function toolOf(item: JsonObject): Tool | null {
  if (item.type === 'local_shell_call') return shellTool(objectOf(item.action))
  if (item.type !== 'function_call' && item.type !== 'custom_tool_call') return null
  const name = textOf(item.name)
  const input =
    item.type === 'custom_tool_call' ? { input: item.input } : attempt(() => JSON.parse(`${item.arguments}`))
  if (!name || !isJsonObject(input)) throw new Error('a tool call has no name, or arguments that are not JSON')
  const server = textOf(item.namespace)
  if (server?.startsWith('mcp__')) return { name: `${server.replace(/__$/, '')}__${name}`, input }
  if (NO_HOOK.test(name)) return null
  if (name === 'apply_patch') return { name, input: { command: input.input } }
  return SHELL_TOOL.test(name) ? shellTool(input) : { name, input }
}

/** What a script of the model's did, which has no call of its own. */
function stepOf(item: JsonObject): Tool | null {
  if (item.type === 'McpToolCall') return { name: `mcp__${item.server}__${item.tool}`, input: objectOf(item.arguments) }
  if (item.type === 'CommandExecution' && !/user_shell|interaction/.test(String(item.source)))
    return shellTool({ command: item.command, workdir: attempt(() => fileURLToPath(String(item.cwd))) ?? item.cwd })
  if (item.type !== 'FileChange') return null
  const headers = Object.entries(objectOf(item.changes)).flatMap(([path, change]) => {
    const { type, move_path } = objectOf(change)
    const verb = type === 'add' ? 'Add' : type === 'delete' ? 'Delete' : 'Update'
    return [`*** ${verb} File: ${path}`, ...(move_path ? [`*** Move to: ${move_path}`] : [])]
  })
  return { name: 'apply_patch', input: { command: ['*** Begin Patch', ...headers, '*** End Patch'].join('\n') } }
}

function open(file: string): (line: JsonObject) => Recorded[] {
  let meta: JsonObject | undefined
  let cwd: string | undefined
  const called = new Set<string>()
  return (line) => {
    // The first versions wrote each item bare, and told the folder only to the model.
    const item = isJsonObject(line.payload) ? line.payload : line
    if (line.type === 'session_meta' || 'instructions' in line) meta ??= item
    if (line.type === 'session_meta' || line.type === 'turn_context') cwd = textOf(item.cwd) ?? cwd
    if (!cwd && item.type === 'message') cwd = /<cwd>([^<]+)<\/cwd>/.exec(JSON.stringify(item.content ?? ''))?.[1]
    if (String(item.type).endsWith('_call_output'))
      return [{ ended: String(item.call_id), wasRefused: REFUSAL.test(textOf(item.output) ?? '') }]
    const done = item.type === 'item_completed' ? objectOf(item.item) : null
    const id = String(done ? done.id : (item.call_id ?? item.id))
    const tool = done ? !called.has(id) && stepOf(done) : toolOf(item)
    if (!tool) return []
    if (!cwd) throw new Error('a tool call has no folder')
    if (called.add(id).size > REMEMBERED_CALLS) called.delete(called.values().next().value ?? id)
    const { branch, repository_url } = objectOf(meta?.git)
    const session = textOf(meta?.session_id) ?? textOf(meta?.id) ?? file
    const place = { cwd, branch: textOf(branch), remote: textOf(repository_url) }
    const call = { id, session, at: textOf(line.timestamp), ...place, ...tool }
    return done ? [{ call }, { ended: id, wasRefused: done.status === 'declined' }] : [{ call }]
  }
}

export const codexHistory: History = {
  runner: 'codex',
  folders: () =>
    ['sessions', 'archived_sessions'].map((name) =>
      join(process.env[codex.folderVariable] || join(homedir(), codex.folder), name),
    ),
  owns: (line) => isJsonObject(line.payload) || 'instructions' in line || 'record_type' in line,
  open,
}
