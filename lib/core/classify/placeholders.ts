import { isContainer } from '../../contract/json.ts'
import { hostOfUrl } from '../scopes/hosts.ts'
import { normalizeScope, parseScope, resourceKind } from '../scopes/scopes.ts'

const PLACEHOLDER = /\{([\w.-]+)\}/
const MAX_RESOURCES = 1000

/** The values at a dotted path. A list gives one for each item, and anything unusable gives null. */
function valuesAt(value: unknown, keys: readonly string[], depth = 0): (string | null)[] {
  const [key, ...rest] = keys
  if (Array.isArray(value) && !/^\d+$/.test(key ?? '')) {
    return value.length > 0 && depth < 8 ? value.flatMap((item) => valuesAt(item, keys, depth + 1)) : [null]
  }
  if (key === undefined)
    return [value === null || value === undefined || isContainer(value) ? null : String(value) || null]
  const holdsKey = isContainer(value) && Object.hasOwn(value, key)
  return holdsKey ? valuesAt((value as Record<string, unknown>)[key], rest, depth) : [null]
}

/**
 * The scopes that a rule's `filesystem.write:{path}` stands for in one call. Where an argument is missing, the
 * scope has no resource, which is the widest and so the hardest to cover.
 */
export function fillPlaceholders(template: string, args: Record<string, unknown>, cwd: string | undefined): string[] {
  const { name, resource } = parseScope(template)
  if (resource === null || !PLACEHOLDER.test(resource)) return [normalizeScope(template, cwd)]
  let resources: (string | null)[] = ['']
  // Splitting leaves text at the even places and the placeholders' names at the odd ones.
  for (const [at, piece] of resource.split(PLACEHOLDER).entries()) {
    const values = at % 2 === 0 ? [piece] : valuesAt(args, piece.split('.'))
    if (resources.length * values.length > MAX_RESOURCES) return [name]
    resources = resources.flatMap((start) =>
      values.map((value) => (start === null || value === null ? null : start + value)),
    )
  }
  return resources
    .map((each) => (each !== null && resourceKind(name) === 'host' ? hostOfUrl(each) : each))
    .map((each) => (each === null ? name : normalizeScope(`${name}:${each}`, cwd)))
}
