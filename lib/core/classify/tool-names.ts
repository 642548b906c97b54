import type { Call } from '../../contract/gate.ts'
import { KNOWN_RUNNERS } from '../../runner/agents/names.ts'
import { KNOWN_SCOPES, scopeProblem } from '../scopes/scopes.ts'

/** Each built-in tool, with the runners' own tools that a hook puts to the gate under its name. */
export const BUILT_IN_TOOLS = new Map(
  ['shell', 'read_file', 'write_file', 'edit_files', 'delete_file', 'fetch'].map((tool) => [
    tool,
    KNOWN_RUNNERS.flatMap(({ tools }) => tools[tool] ?? []),
  ]),
)

export const builtInFor = (runnerTool: string): string | undefined =>
  [...BUILT_IN_TOOLS].find(([, names]) => names.includes(runnerTool))?.[0]

/** The runner whose hook lets `tool` by, or serves it, without the gate. */
const runnerSkipping = (tool: string): (typeof KNOWN_RUNNERS)[number] | undefined =>
  KNOWN_RUNNERS.find(({ bookkeeping, questionTool }) => bookkeeping.test(tool) || tool === questionTool)

/** False where a team's own tool may have the same name. */
export function isUngated(tool: string): boolean {
  const runner = runnerSkipping(tool)
  return runner !== undefined && !runner.hasCommonNames
}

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
  if (runnerSkipping(tool)?.hasCommonNames)
    return `Holds only for a tool of your own. A hook lets a runner’s ${tool} by without the gate.`
  if (KNOWN_SCOPES.includes(tool))
    return `Holds only for a tool named ${tool}, not for the scope. To guard the scope, put it under those that need two people.`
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
