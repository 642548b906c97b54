import type { FieldError } from '@/lib/contract/errors'
import { rewordPatternProblem } from '@/lib/forms/pattern-words'
import type { FormNode } from '@/lib/forms/read-form'
import { fromPointer, sameJson, toPointer } from '@/lib/schema/json'
import { MOST_OPTIONS_DRAWN } from './option-list'

/** About how many fields' worth of drawing a node is. */
function weightOf({ field }: FormNode): number {
  if (field.kind === 'ranked') return 1 + field.options.length / 2
  const count = 'options' in field ? field.options.length : field.kind === 'union' ? field.branches().length : 0
  return 1 + Math.min(count, MOST_OPTIONS_DRAWN) / 10
}

/** The first nodes of a form, up to about `size` fields. */
export function firstNodes(nodes: FormNode[], size: number): Set<FormNode> {
  const first = new Set<FormNode>()
  let left = size
  for (const node of nodes) {
    if (left <= 0) break
    first.add(node)
    left -= weightOf(node)
  }
  return first
}

const byPointer = (nodes: FormNode[]): Map<string, FormNode> =>
  new Map(nodes.map((node) => [toPointer(node.path), node]))

/**
 * Puts each of the server's errors on its field, or on the nearest one around it, with the rest of its path.
 * An error goes once that field's value is no longer the one that was `sent`.
 */
export function placeServerErrors(
  errors: FieldError[],
  prefix: string,
  nodes: FormNode[],
  sent: FormNode[],
): Map<FormNode, string> {
  const placed = new Map<FormNode, string>()
  if (errors.length === 0) return placed
  const [now, before] = [byPointer(nodes), byPointer(sent)]
  for (const { pointer, message } of errors) {
    if (!`${pointer}/`.startsWith(`${prefix}/`)) continue
    const path = fromPointer(pointer.slice(prefix.length))
    let depth = path.length
    while (depth > 0 && !now.has(toPointer(path.slice(0, depth)))) depth--
    const at = toPointer(path.slice(0, depth))
    const node = now.get(at)
    if (!node || placed.has(node) || !sameJson(node.value, (before.get(at) ?? node).value)) continue
    const inner = path.slice(depth).join('.')
    const words = rewordPatternProblem(message, inner ? {} : node.field)
    placed.set(node, inner ? `${inner}: ${words}` : words)
  }
  return placed
}
