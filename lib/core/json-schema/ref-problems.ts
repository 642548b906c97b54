import type { SchemaNode } from 'json-schema-library'
import { refTarget } from './compile.ts'
import type { Path, Problem } from './json.ts'
import { excerpt } from './wording.ts'

const hasRef = (node: SchemaNode): boolean => node.$ref !== undefined || node.schema.$dynamicRef !== undefined

/** The subschemas that apply to the same value as the node itself. */
function inPlace(node: SchemaNode): SchemaNode[] {
  const { allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = node
  const target = node.$ref === undefined ? undefined : refTarget(node)
  return [
    target,
    node.not,
    node.if,
    node.then,
    node.else,
    ...allOf,
    ...anyOf,
    ...oneOf,
    ...Object.values(dependentSchemas),
  ].filter((child) => typeof child === 'object')
}

function loops(node: SchemaNode, states: Map<SchemaNode, 'open' | 'done'>): boolean {
  if (states.has(node)) return states.get(node) === 'open'
  states.set(node, 'open')
  const found = inPlace(node).some((child) => loops(child, states))
  states.set(node, 'done')
  return found
}

/** References that lead nowhere, out of the schema, or round in a circle without ever reaching into the value. */
export function refProblems(root: SchemaNode, places: Map<unknown, Path>): Problem[] {
  const states = new Map<SchemaNode, 'open' | 'done'>()
  return [...new Set(Object.values(root.context.refs))].filter(hasRef).flatMap((node) => {
    const keyword = node.$ref === undefined ? '$dynamicRef' : '$ref'
    const path = [...(places.get(node.schema) ?? []), keyword]
    const ref = excerpt(String(node.schema[keyword]))
    if (refTarget(node))
      return loops(node, states) ? { path, message: `"${ref}" leads back to itself without end.` } : []
    const message = ref.startsWith('#')
      ? `"${ref}" points at nothing in this schema.`
      : `"${ref}" is outside this schema, and remote references are never fetched. Copy it into "$defs".`
    return { path, message }
  })
}
