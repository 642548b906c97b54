import { plural } from './grammar.ts'

const MAX_LENGTH = 120

/** The built-in tools that act on one thing, and the argument that names it. */
export const TOOL_WORDS = new Map<string, [verb: string, argument: string]>([
  ['shell', ['Run', 'command']],
  ['read_file', ['Read', 'path']],
  ['write_file', ['Write', 'path']],
  ['delete_file', ['Delete', 'path']],
  ['fetch', ['Fetch', 'url']],
])

function sentence(tool: string, args: Record<string, unknown>): string {
  const [verb, argument] = TOOL_WORDS.get(tool) ?? []
  const subject = argument && args[argument]
  if (typeof subject === 'string' && subject.trim()) return `${verb} ${subject.trim()}`
  if (tool === 'edit_files' && Array.isArray(args.changes)) {
    const paths = [...new Set(args.changes.map((change) => change?.path))]
    const others = paths.length - 1
    const more = others > 0 ? ` and ${plural(others, 'more file')}` : ''
    if (typeof paths[0] === 'string') return `Edit ${paths[0]}${more}`
  }
  return `Call ${tool}`
}

/** One short line for a list: "Run git push origin main". An ellipsis shows whenever something is left out. */
export function describeAction(action: { tool: string; args?: Record<string, unknown> | undefined }): string {
  const whole = sentence(action.tool, action.args ?? {})
  const [line = ''] = whole.split(/[\r\n]/, 1)
  const shown = [...line.slice(0, 2 * MAX_LENGTH)].slice(0, MAX_LENGTH).join('')
  return shown === whole ? whole : `${shown.trimEnd()}…`
}
