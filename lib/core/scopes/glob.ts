// Globs come from people and agents, so they are matched without regular expressions: the time is at most
// the pattern's length times the text's, whatever the pattern.

/** The classic two-pointer match, over characters or over path segments. */
function matchSequence(
  pattern: readonly string[],
  items: readonly string[],
  star: string,
  matchOne: (token: string, item: string) => boolean,
): boolean {
  let at = 0
  let lastStar = -1
  let resume = 0
  for (let index = 0; index < items.length; ) {
    const token = pattern[at]
    if (token === star) {
      lastStar = at++
      resume = index
    } else if (token !== undefined && matchOne(token, items[index] as string)) {
      at++
      index++
    } else if (lastStar === -1) {
      return false
    } else {
      at = lastStar + 1
      index = ++resume
    }
  }
  return pattern.slice(at).every((token) => token === star)
}

function matchCharacter(token: string, character: string): boolean {
  if (token.length < 3) return token === '?' || token === character
  const negated = token[1] === '!' || token[1] === '^'
  const ranges = token.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? []
  return negated !== ranges.some((range) => character >= range.charAt(0) && character <= range.slice(-1))
}

export function hasGlob(text: string): boolean {
  return /[*?[]/.test(text)
}

/** A name against a pattern in which only `*` is special. */
export function matchWildcard(pattern: string, name: string): boolean {
  return matchSequence([...pattern], [...name], '*', (token, character) => token === character)
}

/** One path segment against `*`, `?` and `[a-z]`. A folder really called `[id]` matches itself. */
export function matchSegment(pattern: string, segment: string): boolean {
  if (pattern === segment) return true
  if (!hasGlob(pattern)) return false
  return matchSequence(pattern.match(/\[[^\]]{1,64}\]|./gsu) ?? [], [...segment], '*', matchCharacter)
}

/** Path segments against a pattern's, where `**` stands for any number of them. */
export function matchSegments(
  pattern: readonly string[],
  segments: readonly string[],
  matchOne: (token: string, segment: string) => boolean,
): boolean {
  return matchSequence(pattern, segments, '**', matchOne)
}

const MAX_BRACE_RESULTS = 256
const MAX_BRACE_TEXT = 4096

function rangeItems(body: string): string[] | null {
  const [, from, to, by] = /^(-?\d{1,9}|[a-zA-Z])\.\.(-?\d{1,9}|[a-zA-Z])(?:\.\.-?(\d{1,9}))?$/.exec(body) ?? []
  if (from === undefined || to === undefined || /\d/.test(from) !== /\d/.test(to)) return null
  const numeric = /\d/.test(from)
  const [first, last] = numeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)]
  const step = (Number(by) || 1) * (first <= last ? 1 : -1)
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0
  const length = Math.min(Math.floor((last - first) / step) + 1, MAX_BRACE_RESULTS + 1)
  return Array.from({ length }, (_, index) => first + index * step).map((value) =>
    numeric ? String(value).padStart(width, '0') : String.fromCharCode(value),
  )
}

/** The texts that result from expanding the leftmost brace group, or null when there is none. */
function expandOnce(text: string): string[] | null {
  // For each open group, the positions of its brace and its commas.
  const open: number[][] = []
  let leftmost: { start: number; end: number; items: string[] } | null = null
  for (let end = 0; end < text.length; end++) {
    if (text[end] === '{') open.push([end])
    if (text[end] === ',') open.at(-1)?.push(end)
    const cuts = (text[end] === '}' && open.pop()) || []
    const [start] = cuts
    if (start === undefined || (leftmost && leftmost.start < start)) continue
    const pieces = cuts.map((cut, index) => text.slice(cut + 1, cuts[index + 1] ?? end))
    const items = pieces.length > 1 ? pieces : rangeItems(pieces.join(''))
    if (items) leftmost = { start, end, items }
  }
  if (!leftmost) return null
  const { start, end, items } = leftmost
  return items.map((item) => text.slice(0, start) + item + text.slice(end + 1))
}

/** `a.{js,map}` and `{1..3}` as a shell expands them; null when that would be too much work. */
export function expandBraces(text: string): string[] | null {
  if (!text.includes('{')) return [text]
  if (text.length > MAX_BRACE_TEXT) return null
  const results: string[] = []
  const waiting = [text]
  for (let next = waiting.pop(), rounds = 0; next !== undefined; next = waiting.pop()) {
    const expanded = expandOnce(next)
    if (expanded) waiting.push(...expanded.reverse())
    else results.push(next)
    if (results.length + waiting.length > MAX_BRACE_RESULTS || ++rounds > 4 * MAX_BRACE_RESULTS) return null
  }
  return results
}
