import type { FieldError } from '@/lib/contract/problem'
import { rewordPatternProblem } from '@/lib/core/forms/pattern-words'
import type { FormNode } from '@/lib/core/forms/read-form'
import { fromPointer, type Problem, sameJson, toPointer } from '@/lib/core/json-schema/json'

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

/** The first error or problem that is not shown at a drawn field. */
export function firstUnseen(
  errors: Map<FormNode, string>,
  shown: Set<FormNode>,
  problems: Problem[],
): Problem | undefined {
  const told = new Set([...errors.keys()].filter((node) => shown.has(node)).map(({ path }) => toPointer(path)))
  const all = [...problems, ...[...errors].map(([{ path }, message]) => ({ path, message }))]
  return all.find(({ path }) => !told.has(toPointer(path)))
}
