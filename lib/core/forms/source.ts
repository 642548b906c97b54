import { isSchemaNode, type SchemaNode } from 'json-schema-library'
import type { JsonObject, JsonSchema } from '../../contract/common.ts'
import { isContainer, isJsonObject } from '../../contract/json.ts'
import { compiler, patternKeywords } from '../json-schema/compile.ts'
import { fromPointer } from '../json-schema/json.ts'
import { spend } from './budget.ts'

/** A whole schema, for the questions that its parts cannot answer alone. */
export type Source = {
  resolve: (ref: string) => unknown
  fits: (schema: unknown, value: unknown) => boolean | undefined
}

// A pattern can run for hours and a browser cannot stop it, so each one is given an assumed result instead.
const patterns = { assumed: true, met: false }
const assume = (): boolean => {
  patterns.met = true
  return patterns.assumed
}

const compile = compiler(
  { ...patternKeywords(() => ({ test: assume })), format: { validate: () => undefined } },
  ({ node }) => spend(1 + ((node.enum?.length ?? 0) + (node.required?.length ?? 0)) / 8),
)

function verdict(node: SchemaNode, value: unknown): boolean | undefined {
  const valid = (assumed: boolean): boolean => {
    Object.assign(patterns, { assumed, met: false })
    return node.validate(value).valid
  }
  const hopeful = valid(true)
  return !patterns.met || hopeful === valid(false) ? hopeful : undefined
}

function follow(root: unknown, pointer: string): unknown {
  const step = (at: unknown, key: string): unknown =>
    isContainer(at) && Object.hasOwn(at, key) ? Reflect.get(at, key) : undefined
  return fromPointer(pointer).reduce(step, root)
}

export function sourceOf(root: JsonSchema): Source {
  let compiled: SchemaNode | undefined
  const rootNode = (): SchemaNode => (compiled ??= compile(root))
  const nodes = new Map<JsonObject, SchemaNode>()
  const targets = new Map<string, unknown>()

  const find = (ref: string): unknown => {
    const direct = ref === '#' || ref.startsWith('#/') ? follow(root, ref) : undefined
    if (direct !== undefined) return direct
    // Anchors, `$id`s and percent escapes are rare, and worth compiling the schema for only when they occur.
    const node = rootNode().getNodeRef(ref)
    return isSchemaNode(node) ? node.schema : undefined
  }

  return {
    resolve(ref) {
      if (!targets.has(ref)) targets.set(ref, find(ref))
      return targets.get(ref)
    },
    fits(schema, value) {
      if (!isJsonObject(schema)) return schema !== false
      const node = nodes.get(schema) ?? rootNode().compileSchema(schema, `#/$form/${nodes.size}`, '#')
      nodes.set(schema, node)
      return verdict(node, value)
    },
  }
}
