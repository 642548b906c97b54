import type { Call } from '../../contract/gate.ts'
import { scopeProblem } from '../scopes/scopes.ts'

/** Each built-in tool, with the runners' own tools that a hook puts to the gate under its name. */
export const BUILT_IN_TOOLS = new Map([
  ['shell', ['Bash', 'PowerShell', 'Monitor', 'Shell', 'run_shell_command']],
  [
    'read_file',
    [
      'Read',
      'Glob',
      'Grep',
      'LSP',
      'view_image',
      'read_many_files',
      'list_directory',
      'glob',
      'grep_search',
      'search_file_content',
    ],
  ],
  ['write_file', ['Write', 'NotebookEdit']],
  ['edit_files', ['Edit', 'MultiEdit', 'apply_patch', 'replace']],
  ['delete_file', ['Delete']],
  ['fetch', ['WebFetch', 'web_fetch']],
])

export const builtInFor = (runnerTool: string): string | undefined =>
  [...BUILT_IN_TOOLS].find(([, names]) => names.includes(runnerTool))?.[0]

/** The tools of Claude Code and Cursor that a hook lets by, or handles, without the gate. */
const UNGATED =
  /^(?:Todo(?:Read|Write)|Task(?:Create|Get|List|Update|Output|Stop)?|Agent|Skill|ToolSearch|(?:Enter|Exit)PlanMode|BashOutput|KillShell|CronList|ListMcpResourcesTool|RefreshMcpTools|ReadNotifications|ReportFindings|ScheduleWakeup|StructuredOutput|Ask(?:User)?Question|ReadLints|SwitchMode|CreatePlan)$/
/** The same for Codex and Gemini CLI, whose names a team's own tools may share. */
const UNGATED_OR_OWN =
  /^(?:update_(?:plan|topic)|request_user_input|tool_search|(?:get|create|update)_goal|(?:spawn|wait|close|resume|invoke)_agent|send_input|list_agent(?:s|_models)|list_mcp_resource(?:s|_templates)|write_todos|ask_user|(?:enter|exit)_plan_mode|activate_skill|get_internal_docs|complete_task|tracker_\w+|list_background_processes|read_background_output)$/

export const isUngated = (tool: string): boolean => UNGATED.test(tool)

/** Why a rule on `tool` would not do what it says, and what to write. */
export function toolProblem(tool: string): string | undefined {
  if (isUngated(tool))
    return `${tool} keeps a runner’s own books, and a hook lets it by without the gate. Turn it off in the runner’s settings.`
  if (/[|,]/.test(tool)) return 'A rule names one tool, or a pattern with *. Add a rule for each.'
  if (/[\s()]/.test(tool))
    return 'A rule matches a tool’s name, never a command or its arguments. Write shell for every command; to guard one, put its scope, such as git.push, under the scopes that need two people. If a tool’s name does hold a space or a bracket, write * in its place.'
  if (/^\^|\$$|[?\\[\]]/.test(tool)) return 'A pattern is no regular expression. Write the name, with * for any text.'
  return undefined
}

/** How far a rule on `tool` reaches, where that is less than it seems. */
export function toolNote(tool: string): string | undefined {
  const builtIn = builtInFor(tool)
  if (builtIn)
    return `Holds only for the tool named ${tool}. For all tools of its kind, in every runner, write ${builtIn}.`
  if (UNGATED_OR_OWN.test(tool))
    return `Holds only for a tool of your own. A hook lets a runner’s ${tool} by without the gate.`
  const meant = [...BUILT_IN_TOOLS].flat(2).filter((name) => name.toLowerCase() === tool.toLowerCase())
  return meant[0] && !meant.includes(tool) ? `Case counts, so this does not hold for ${meant[0]}.` : undefined
}

/** Each scope of a rule must be one once an argument has filled its resource. */
export const ruleScopeProblem = (scope: string): string | null =>
  scopeProblem(scope.replace(/(?<=:.*)\{[^{}]+\}/g, 'x'))

/** A call that a person wrote with a runner's tool and its arguments, as a hook would put it to the gate. */
export function asFromHook(call: Call): Call {
  const { args, cwd = '.' } = call
  const tool = call.server ? undefined : builtInFor(call.tool)
  if (!tool) return call
  const searches = tool === 'read_file' && args.pattern !== undefined
  // Lower-case names with a plain `path` are as likely to be a team's own tools.
  const plainPath = /^[A-Z]|view_image/.test(call.tool) ? args.path : undefined
  const path = args.file_path ?? args.notebook_path ?? args.dir_path ?? plainPath ?? (searches ? cwd : undefined)
  const given = tool === 'shell' ? args.command : tool === 'fetch' ? args.url : (path ?? args.changes)
  if (given === undefined) return call
  const located = path === undefined ? {} : tool === 'edit_files' ? { changes: [{ path, diff: '' }] } : { path }
  return { ...call, tool, runner_tool: call.tool, args: { ...args, ...located } }
}
