import { diffArrays } from 'diff'

/** Bounds the time. Past it, all of one text is shown as replaced by all of the other. */
const MAX_EDIT_LENGTH = 500

const linesOf = (text: string): string[] => (text === '' ? [] : text.split('\n'))

/** Every line of both texts behind ` `, `-` or `+`, so that both can be read back from it. */
export function toDiff(before: string, after: string): string {
  const [old, next] = [linesOf(before), linesOf(after)]
  const parts = diffArrays(old, next, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: old, removed: true, added: false },
    { value: next, removed: false, added: true },
  ]
  return parts
    .flatMap(({ value, removed, added }) => value.map((line) => (removed ? '-' : added ? '+' : ' ') + line))
    .join('\n')
}

/** Null when a line does not say which text it belongs to. */
export function fromDiff(diff: string): { before: string; after: string } | null {
  const lines = linesOf(diff.replace(/\n$/, ''))
  if (!lines.every((line) => /^[ +-]/.test(line))) return null
  const without = (mark: string): string =>
    lines.flatMap((line) => (line.startsWith(mark) ? [] : line.slice(1))).join('\n')
  return { before: without('+'), after: without('-') }
}
