import { structuredPatch } from 'diff'
import type { JsonObject } from '../../contract/common.ts'
import { stringifyJson } from '../../contract/json.ts'

// Past this a comparison would hold up typing, and both versions are shown whole instead.
const MOST_CHANGED_LINES = 500

function changedLines(before: unknown, after: unknown): string {
  // Quotes are left off only between two texts, so a change of type always shows.
  const bothText = typeof before === 'string' && typeof after === 'string'
  const [old = '', now = ''] = [before, after].map((value) =>
    value === undefined ? '' : `${bothText ? value : stringifyJson(value, null, 2)}\n`,
  )
  const patch = structuredPatch('', '', old, now, '', '', { context: 2, maxEditLength: MOST_CHANGED_LINES })
  if (patch) return patch.hunks.map(({ lines }) => lines.join('\n')).join('\n@@\n')
  return old.replace(/^(?=.)/gm, '-') + now.replace(/^(?=.)/gm, '+')
}

/** A diff for each argument that an edit changed. */
export function changesBetween(before: JsonObject, after: JsonObject): { name: string; diff: string }[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))]
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => stringifyJson(old.get(name)) !== stringifyJson(now.get(name)))
    .map((name) => ({ name, diff: changedLines(old.get(name), now.get(name)) }))
}
