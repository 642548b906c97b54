import { isWithin, normalizePath, sessionRoot } from '../scopes/paths.ts'
import { normalizeScope, parseScope, resourceKind } from '../scopes/scopes.ts'
import { both } from './grammar.ts'

/** For each name: the words with no resource, and the words that go before one. */
const WORDS = new Map<string, [whole: string, before?: string]>([
  ['*', ['Do anything']],
  ['filesystem.*', ['Write or delete any file', 'Write or delete']],
  ['filesystem.write', ['Write any file', 'Write to']],
  ['filesystem.delete', ['Delete any file', 'Delete']],
  ['git.*', ['Do anything with git']],
  ['git.commit', ['Change the local git repository']],
  ['git.push', ['Push to a remote repository', 'Push to']],
  ['git.destructive', ['Discard git work or history']],
  ['shell.exec', ['Run any program', 'Run']],
  ['sandbox.leave', ['Run any program outside the sandbox', 'Leave the sandbox with']],
  ['sandbox.port', ['Reach a port of this machine from the sandbox', 'From the sandbox, reach this machine’s port']],
  ['shell.opaque', ['Run a command whose effects cannot be worked out']],
  ['network.external', ['Contact any host', 'Contact']],
  ['network.send', ['Send data to any host', 'Send data to']],
  ['secret.read', ['Read any secret', 'Read the secrets in']],
  ['forge.write', ['Post in your name on any repository', 'Post in your name on']],
  ['package.install', ['Install or remove packages']],
  ['tool.call', ['Call any tool', 'Call the tool']],
  ['release.publish', ['Publish a release']],
  ['infra.change', ['Change infrastructure or deploy', 'Make changes on']],
  ['database.write', ['Change a database']],
  ['payment.send', ['Send a payment']],
])

function describeResource(name: string, resource: string): string {
  const kind = resourceKind(name, resource)
  if (kind === 'host' && resource.startsWith('*.')) return `any host under ${resource.slice(2)}`
  return kind === 'text' && resource.endsWith('*') ? `any whose name starts with ${resource.slice(0, -1)}` : resource
}

/** A scope in plain words, without a full stop: "Write to /repo/a.ts". */
export function describeScope(scope: string): string {
  const { name, resource } = parseScope(scope)
  const invented = name.endsWith('.*') ? `Use any ${name.slice(0, -2)} permission` : `Use the permission ${name}`
  const [whole, before] = WORDS.get(name) ?? [invented]
  if (resource === null) return whole
  return before ? `${before} ${describeResource(name, resource)}` : `${whole} (${describeResource(name, resource)})`
}

/** The same for a scope that was widened, whose path is a folder: "Delete anything in /repo". */
export function describeWidened(scope: string): string {
  const { name, resource } = parseScope(scope)
  const before = name.startsWith('filesystem.') && resource !== null && WORDS.get(name)?.[1]
  return before ? `${before} anything in ${resource}` : describeScope(scope)
}

const COUNTED = new Map([
  ['shell.exec', 'programs'],
  ['sandbox.leave', 'programs'],
  ['tool.call', 'tools'],
  ['git.push', 'branches'],
  ['forge.write', 'repositories'],
  ['secret.read', 'places'],
  ['infra.change', 'hosts'],
])
const COUNTED_KINDS = { path: 'files or folders', host: 'hosts', text: 'things' }

/** One phrase for each kind of scope, such as "write to a and b". More than `most` resources are only counted. */
export function describeKinds(scopes: readonly string[], most: number): string[] {
  const parsed = [...new Set(scopes)].map(parseScope)
  return [...new Set(parsed.map(({ name }) => name))].map((name) => {
    const resources = parsed.filter((each) => each.name === name).map(({ resource }) => resource)
    const named = resources.flatMap((resource) => (resource === null ? [] : describeResource(name, resource)))
    const [whole = describeScope(name), before] = WORDS.get(name) ?? []
    const isCounted = named.length > most
    const list = isCounted ? `${named.length} ${COUNTED.get(name) ?? COUNTED_KINDS[resourceKind(name)]}` : both(named)
    const lead = name === 'tool.call' && named.length > 1 ? 'Call' : before
    const words = resources.includes(null) ? whole : lead ? `${lead} ${list}` : `${whole} (${list})`
    return words.charAt(0).toLowerCase() + words.slice(1)
  })
}

/** Wider scopes worth offering, nearest first: the folder, then the project. Never `/` or a home directory. */
export function widerScopes(scope: string, root: string | null): string[] {
  const { name, resource } = parseScope(normalizeScope(scope))
  if (resource === null) return []
  if (resourceKind(name) === 'host') {
    const parent = resource.split('.').slice(1)
    // Not for addresses, nor where the parent looks like a public suffix such as co.uk.
    const isDomain = parent.length >= 2 && /[a-z]$/.test(resource) && !/^\w{2,3}\.\w\w$/.test(parent.join('.'))
    return isDomain && !resource.startsWith('*') ? [`${name}:*.${parent.join('.')}`] : []
  }
  if (resourceKind(name) !== 'path') return []
  const project = sessionRoot(root)
  // The folder above the project holds other people's projects.
  if (project && isWithin(resource, project)) return []
  const folders = [sessionRoot(normalizePath('..', resource)), project && isWithin(project, resource) ? project : null]
  return [...new Set(folders)].flatMap((folder) => (folder ? [`${name}:${folder}`] : []))
}
