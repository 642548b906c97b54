import { isContainer, isJsonObject, stringifyJson } from '../../contract/json.ts'
import type { Action } from '../../contract/requests.ts'
import { TOOL_WORDS } from './action-words.ts'

export type Part = { label?: string; text: string; diff?: boolean }

function isChange(value: unknown): value is { path: string; diff: string } {
  return (
    isJsonObject(value) &&
    typeof value.path === 'string' &&
    typeof value.diff === 'string' &&
    Object.keys(value).length === 2
  )
}

/** Each part folds by itself, so past this many the arguments stay one block. */
const MOST_PARTS = 40

const isLines = (value: unknown): value is string => typeof value === 'string' && /\n./s.test(value)
const holdsLines = (value: unknown): boolean =>
  isLines(value) || (isContainer(value) && Object.values(value).some(holdsLines))

/** A name that could pass for a path is quoted. */
const memberPath = (path: string, name: string): string =>
  /^[\w-]+$/.test(name) ? `${path}${path && '.'}${name}` : `${path}[${stringifyJson(name)}]`

/** Text of several lines as itself, under its path, and what lies around it as JSON. */
function unfold(value: unknown, path: string): Part[] {
  if (isLines(value)) return [{ label: `${path} (text)`, text: value }]
  if (!isContainer(value) || !holdsLines(value)) return [{ label: path, text: stringifyJson(value, null, 2) }]
  if (Array.isArray(value)) return value.flatMap((item, index) => unfold(item, `${path}[${index}]`))
  const members = Object.entries(value)
  const plain = members.filter(([, member]) => !holdsLines(member))
  return [
    ...(plain.length > 0 ? unfold(Object.fromEntries(plain), path) : []),
    ...members.flatMap(([name, member]) => (holdsLines(member) ? unfold(member, memberPath(path, name)) : [])),
  ]
}

/** Every argument appears, whatever the tool. Those of an unknown tool stay JSON, so `"1"` and `1` look different. */
export function partsOf({ tool, args }: Action): Part[] {
  const rest = new Map(Object.entries(args))
  const parts: Part[] = []
  const [, subject] = TOOL_WORDS.get(tool) ?? []
  for (const name of subject ? [subject, 'content'] : []) {
    const text = rest.get(name)
    if (typeof text === 'string' && rest.delete(name))
      parts.push({ label: name === subject ? undefined : 'Content', text })
  }
  if (tool === 'edit_files' && Array.isArray(args.changes) && args.changes.every(isChange) && rest.delete('changes')) {
    parts.push(...args.changes.map(({ path, diff }) => ({ label: path, text: diff, diff: true })))
  }
  if (rest.size === 0 && parts.length > 0) return parts
  const others = Object.fromEntries(rest)
  const unfolded = unfold(others, '')
  const shown: Part[] = unfolded.length > MOST_PARTS ? [{ text: stringifyJson(others, null, 2) }] : unfolded
  const name = parts.length > 0 ? 'Other arguments' : undefined
  return [...parts, ...shown.map(({ label, text }) => ({ label: label || name, text }))]
}
