import type { Risk } from '../../contract/common.ts'
import { normalizeHost } from './hosts.ts'
import { isAnchored, isWithin, normalizePath } from './paths.ts'

export interface Scope {
  /** A dotted name, or a pattern: `*`, `git.*`. */
  name: string
  /** Null stands for every resource. */
  resource: string | null
}

export const OPAQUE_SCOPE = 'shell.opaque'
export const LEAVE_SCOPE = 'sandbox.leave'
/** With a number: contained programs may reach that port of the machine, such as a database's. */
export const PORT_SCOPE = 'sandbox.port'

const MEDIUM_RISK = ['filesystem.write', 'git.commit', 'shell.exec', 'network.external', 'package.install', 'tool.call']
const HIGH_RISK = [
  'filesystem.delete',
  'git.push',
  'git.destructive',
  'release.publish',
  'infra.change',
  'database.write',
  'payment.send',
  LEAVE_SCOPE,
  PORT_SCOPE,
  'secret.read',
  'forge.write',
  'network.send',
  OPAQUE_SCOPE,
]

/** The names that Beckon itself knows. Teams may invent others. */
export const KNOWN_SCOPES: readonly string[] = [...MEDIUM_RISK, ...HIGH_RISK]

/** The authority that an invitation starts with. */
export const DEFAULT_AUTHORITY: readonly string[] = [
  'filesystem.*',
  'git.push',
  LEAVE_SCOPE,
  ...MEDIUM_RISK.filter((name) => name !== 'filesystem.write'),
  'secret.read',
  'forge.write',
  'network.send',
]

const MAX_SCOPE_LENGTH = 4200
const NAME = /^(?:\*|[\w-]+(?:\.[\w-]+)*(?:\.\*)?)$/
const HOST = /^(?:(?:\*\.)?[\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])$/

/** A secret is a file, or has a name such as `environment`. */
export function resourceKind(name: string, resource = ''): 'path' | 'host' | 'text' {
  if (name === 'secret.read') return isAnchored(resource) || resource.startsWith('.') ? 'path' : 'text'
  if (name.startsWith('filesystem.')) return 'path'
  return name.startsWith('network.') ? 'host' : 'text'
}

function isPattern(name: string): boolean {
  return name === '*' || name.endsWith('.*')
}

/** Splits at the first colon. It never fails; `scopeProblem` says whether the text is a scope. */
export function parseScope(text: string): Scope {
  const colon = text.indexOf(':')
  const written = (colon === -1 ? text : text.slice(0, colon)).trim()
  const resource = colon === -1 ? '*' : text.slice(colon + 1)
  // `Git.Push` must not pass for an invented name of medium risk.
  const name = KNOWN_SCOPES.includes(written.toLowerCase()) ? written.toLowerCase() : written
  return { name, resource: resource === '*' ? null : resource }
}

/** Why `text` is not a scope and how to mend it, or null when it is one. */
export function scopeProblem(text: string): string | null {
  if (text.length > MAX_SCOPE_LENGTH)
    return `A scope has at most ${MAX_SCOPE_LENGTH} characters. Name a wider resource.`
  const { name, resource } = parseScope(text)
  if (!NAME.test(name)) {
    return `"${name}" is not a scope name. Use dotted words such as git.push, or a pattern such as git.* or *.`
  }
  if (resource === null) return null
  if (resource.trim() === '') return `Nothing follows the colon. Add a resource, or write ${name} for every resource.`
  if (/\p{Cc}/u.test(resource)) return 'The resource holds a line break or another control character. Remove it.'
  if (/^\s/.test(resource)) return 'A space follows the colon. Remove it.'
  if (name === PORT_SCOPE && !(/^[1-9]\d*$/.test(resource) && Number(resource) < 65_536))
    return `"${resource}" is not a port. Write a number from 1 to 65535, as in ${PORT_SCOPE}:5432.`
  if (resourceKind(name, resource) === 'path' && /[/\\]\*\*?$/.test(resource)) {
    return 'A folder already covers everything under it. Remove the final * from the path.'
  }
  if (resourceKind(name) === 'host' && !HOST.test(normalizeHost(resource))) {
    return `"${resource}" is not a host. Write example.com or *.example.com, with no scheme, port or path.`
  }
  return null
}

function normalizeResource(name: string, resource: string, cwd?: string | null): string {
  if (name === 'forge.write') return resource.toLowerCase()
  const kind = resourceKind(name, resource)
  if (kind === 'text' || resource === '') return resource
  const normal = kind === 'path' ? normalizePath(resource, cwd).normalize() : normalizeHost(resource)
  // Tidying `./*` must not turn it into "every resource".
  return normal === '*' ? resource : normal
}

/** The one spelling of a scope. A relative path with no `cwd` stays relative, and matches only relative paths. */
export function normalizeScope(text: string, cwd?: string | null): string {
  const { name, resource } = parseScope(text)
  return resource === null ? name : `${name}:${normalizeResource(name, resource, cwd)}`
}

/** A scope, and for a path in `home` its other spelling: a shell says `~/notes`, and a file tool the whole path. */
export function spellingsOf(scope: string, home: string | undefined): string[] {
  const { name, resource } = parseScope(scope)
  if (!home?.startsWith('/') || resource === null || resourceKind(name, resource) !== 'path') return [scope]
  const [path, folder] = [normalizePath(resource), normalizePath(home)]
  if (path.startsWith('~/')) return [scope, `${name}:${folder}${path.slice(1)}`]
  return path.startsWith(`${folder}/`) ? [scope, `${name}:~${path.slice(folder.length)}`] : [scope]
}

function nameCovers(outer: string, inner: string): boolean {
  return outer === inner || (isPattern(outer) && inner.startsWith(outer.slice(0, -1)))
}

/** `name` decides how the two resources are read. */
function resourceCovers(name: string, outerText: string | null, innerText: string | null): boolean {
  if (outerText === null) return true
  if (innerText === null || outerText === '') return false
  // Under `*` a resource is a path, a host and plain text all at once.
  if (name === '*') return outerText === innerText
  const outer = normalizeResource(name, outerText)
  const inner = normalizeResource(name, innerText)
  if (outer === inner) return true
  if (resourceKind(name, outerText) !== resourceKind(name, innerText)) return false
  switch (resourceKind(name, outerText)) {
    case 'path':
      return isWithin(outer, inner)
    case 'host':
      return outer.startsWith('*.') && HOST.test(inner) && inner.endsWith(outer.slice(1))
    case 'text':
      return outer.endsWith('*') && inner.replace(/\*$/, '').startsWith(outer.slice(0, -1))
  }
}

export function covers(outer: Scope, inner: Scope): boolean {
  return nameCovers(outer.name, inner.name) && resourceCovers(inner.name, outer.resource, inner.resource)
}

/** Text that begins the stem of every scope that this one covers. */
function stemOf({ name, resource }: Scope): string {
  // Such a pattern's resource is read by the rules of the name that it is compared with.
  if (resource === null || /^(?:secret\.|forge\.)?\*$/.test(name)) return ''
  const normal = normalizeResource(name, resource)
  switch (resourceKind(name, resource)) {
    case 'path':
      return normal === '/' || normal === '.' ? '' : normal.toLowerCase()
    case 'host':
      return [...normal.replace(/^\*/, '')].reverse().join('')
    case 'text':
      return normal.replace(/\*+$/, '')
  }
}

/** Finds the scopes of a long list that cover one, by their stems, so that the cost does not grow with the list. */
export class ScopeIndex {
  readonly #byStem = new Map<string, (Scope & { text: string })[]>()
  readonly #stemLengths = new Set<number>()

  constructor(scopes: Iterable<string>) {
    for (const text of new Set(scopes)) {
      const scope = { text, ...parseScope(text) }
      const stem = stemOf(scope)
      this.#stemLengths.add(stem.length)
      if (!this.#byStem.get(stem)?.push(scope)) this.#byStem.set(stem, [scope])
    }
  }

  /** Those that include everything that `scope`, which may be a pattern, stands for. */
  covering(scope: string): (Scope & { text: string })[] {
    const needed = parseScope(scope)
    const stem = stemOf(needed)
    return [...this.#stemLengths]
      .flatMap((length) => (length <= stem.length && this.#byStem.get(stem.slice(0, length))) || [])
      .filter((held) => covers(held, needed))
  }

  /** Those that cover `scope` in a grant: a high-risk scope must be named, and nothing covers `shell.opaque`. */
  granting(scope: string, risk: Risk): string[] {
    if (parseScope(scope).name === OPAQUE_SCOPE) return []
    const mustBeNamed = risk === 'high' || scopeRisk(scope) === 'high'
    return this.covering(scope).flatMap(({ name, text }) => (mustBeNamed && isPattern(name) ? [] : text))
  }
}

/** Callers check each of many scopes against one list, which they never change. */
const indexes = new WeakMap<readonly string[], ScopeIndex>()

function indexOf(scopes: readonly string[]): ScopeIndex {
  const index = indexes.get(scopes) ?? new ScopeIndex(scopes)
  indexes.set(scopes, index)
  return index
}

export function authorityCovers(authority: readonly string[], scope: string): boolean {
  return indexOf(authority).covering(scope).length > 0
}

export function grantCovers(granted: readonly string[], scope: string, risk: Risk): boolean {
  return indexOf(granted).granting(scope, risk).length > 0
}

/** A scope's default risk. A pattern has the highest risk of the names that it stands for. */
export function scopeRisk(scope: string, root?: string | null): Risk {
  const { name, resource } = parseScope(scope)
  if (HIGH_RISK.some((high) => nameCovers(name, high))) return 'high'
  const insideRoot = name === 'filesystem.write' && root && resourceCovers(name, root, resource)
  return insideRoot ? 'low' : 'medium'
}

/** Whether some action falls under both scopes. */
export function scopesOverlap(a: string, b: string): boolean {
  const [first, second] = [parseScope(a), parseScope(b)]
  const [wide, narrow] = nameCovers(first.name, second.name) ? [first, second] : [second, first]
  if (!nameCovers(wide.name, narrow.name)) return false
  const names = narrow.name === '*' ? KNOWN_SCOPES : [narrow.name]
  return names.some(
    (name) =>
      resourceCovers(name, wide.resource, narrow.resource) || resourceCovers(name, narrow.resource, wide.resource),
  )
}
