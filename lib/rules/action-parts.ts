import { isJsonObject } from '../contract/common.ts'
import { stringifyJson } from '../contract/json.ts'
import type { Action } from '../contract/requests.ts'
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
  const text = stringifyJson(Object.fromEntries(rest), null, 2)
  return [...parts, { label: parts.length > 0 ? 'Other arguments' : undefined, text }]
}
