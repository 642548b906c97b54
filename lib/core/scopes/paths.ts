import { expandBraces, matchSegment, matchSegments } from './glob.ts'

// Paths are compared as text: the server never sees the agent's disk, and its own platform is beside the point.
// macOS takes both Unicode spellings of a name for one, so comparisons compose letters (NFC). `normalizePath` does
// not, since on Linux its result must still lead to the file.

/** `/`, a Windows drive, or a home directory written as `~`, whose place is not known. */
const ANCHOR = /^(?:\/|[a-z]:(?:\/|$)|~[\w.-]*(?:\/|$))/i
const DRIVE = /^[a-z]:(?:\/|$)/i
const HOME = /^(?:~[^/]*|\/root|\/var\/root|(?:[a-z]:|\/mnt\/[a-z]|\/[a-z]|\/var|\/usr)?\/(?:home|users)(?:\/[^/]+)?)$/i

/** Whether a path means the same from every working directory. */
export function isAnchored(path: string): boolean {
  return ANCHOR.test(path.replaceAll('\\', '/'))
}

/** Resolves `.`, `..`, `//` and Windows separators. Without a `cwd`, a relative path stays relative. */
export function normalizePath(path: string, cwd?: string | null): string {
  const whole = (cwd && !isAnchored(path) ? `${cwd}/${path}` : path).replaceAll('\\', '/')
  const anchor = ANCHOR.exec(whole)?.[0] ?? ''
  const hasTop = anchor === '/' || DRIVE.test(anchor)
  const segments: string[] = []
  for (const segment of whole.slice(anchor.length).split('/')) {
    if (segment === '' || segment === '.') continue
    if (segment !== '..') segments.push(segment)
    else if (segments.length > 0 && segments.at(-1) !== '..') segments.pop()
    else if (!hasTop) segments.push(segment)
  }
  const rest = segments.join('/')
  if (hasTop) return `${anchor.replace('/', '').toUpperCase()}/${rest}`
  if (anchor) return [anchor.replace('/', ''), ...segments].join('/')
  // A folder that is merely called `~` must not turn into a home directory.
  return ANCHOR.test(rest) ? `./${rest}` : rest || '.'
}

/** Whether `path` is `folder` or lies under it. Both must be normalised. */
export function isWithin(folder: string, path: string): boolean {
  const spell = (text: string): string => (DRIVE.test(folder) ? text.toLowerCase() : text).normalize()
  const [outer, inner] = [spell(folder), spell(path)]
  if (outer === inner) return true
  if (outer === '/') return /^[/~]/.test(inner) && isAnchored(inner)
  if (outer === '.') return !isAnchored(inner) && !/^\.\.(\/|$)/.test(inner)
  const prefix = outer.endsWith('/') ? outer : `${outer}/`
  return inner.startsWith(prefix) && !/^\.\.(\/|$)/.test(inner.slice(prefix.length))
}

const ANY_HOME = /^(?:~[^/]*|\/root|(?:[a-z]:|\/mnt\/[a-z])?\/(?:home|users)\/[^/]+)\//i

/** The rest of a normalised path that lies below `home`, or below any usual home folder; else null. */
export function fromHome(path: string, home?: string): string | null {
  if (home && path.startsWith(`${home}/`)) return path.slice(home.length + 1)
  return ANY_HOME.test(path) ? path.replace(ANY_HOME, '') : null
}

export function baseName(path: string): string {
  return path.split('/').findLast(Boolean) ?? ''
}

/** The root of a session that starts in `cwd`; null where "anything under here" would be far too much. */
export function sessionRoot(cwd: string | null | undefined): string | null {
  if (!cwd || !isAnchored(cwd)) return null
  const path = normalizePath(cwd)
  return path.endsWith('/') || HOME.test(path) || path.split('/').includes('..') ? null : path
}

// Case is ignored because macOS and Windows ignore it.
function segmentsOf(path: string): string[] {
  return path.toLowerCase().normalize().replace(/\/$/, '').split('/')
}

/** A command's own glob counts when it spells the start of the name (`pro*`); a bare `*` names nothing. */
function segmentsMeet(token: string, segment: string): boolean {
  return matchSegment(token, segment) || (!/^[*?[]/.test(segment) && matchSegment(segment, token))
}

/**
 * The first of `paths` that lies in a subtree or matches a glob of `patterns`. Relative patterns start at the
 * root; with no root they match at any depth.
 */
export function findSensitivePath(
  paths: readonly string[],
  patterns: readonly string[],
  root: string | null,
): string | null {
  const subtrees = patterns
    .filter((pattern) => pattern.trim() !== '')
    .flatMap((pattern) => expandBraces(pattern.trim()) ?? [pattern])
    .map((pattern) => segmentsOf(normalizePath(pattern, root ?? '**')))
    // Where a home directory is cannot be known, so `~/.ssh` is any `.ssh`.
    .map(([first = '', ...rest]) => [first.startsWith('~') ? '**' : first, ...rest, '**'])
  const isSensitive = (path: string): boolean => {
    const segments = segmentsOf(normalizePath(path, root))
    return subtrees.some((subtree) => matchSegments(subtree, segments, segmentsMeet))
  }
  return paths.find(isSensitive) ?? null
}
