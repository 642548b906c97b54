import {
  compileSchema,
  type Draft,
  draft07,
  draft2019,
  draft2020,
  extendDraft,
  isSchemaNode,
  type JsonError,
  type JsonSchemaValidatorParams,
  type Keyword,
  type SchemaNode,
  settings,
} from 'json-schema-library'
import type { JsonSchema } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { jsonKey, sameJson } from './json.ts'
import { NUMBER_KEYWORDS } from './number-keywords.ts'
import { validateUnion } from './unions.ts'

/** Keywords to change in the library's drafts, by name. */
export type Overrides = Record<string, Partial<Keyword>>

type OnStep = (params: JsonSchemaValidatorParams) => void

// By default the library lets a key named `_id` past `additionalProperties`.
settings.propertyBlacklist = []

const MOST_ERRORS = 100

const targets = new WeakMap<SchemaNode['context'], Map<string, SchemaNode | undefined>>()
const verdicts = new WeakMap<object, Map<string, { data: unknown; errors: JsonError[] }>>()

function tableOf<K extends object, V>(tables: WeakMap<K, Map<string, V>>, key: K): Map<string, V> {
  const table = tables.get(key) ?? new Map<string, V>()
  tables.set(key, table)
  return table
}

/** The schema that a node's `$ref` names. The library would compile it again for every value that it meets. */
export function refTarget(node: SchemaNode): SchemaNode | undefined {
  const table = tableOf(targets, node.context)
  const ref = node.$ref ?? `${node.$id} ${node.schema.$dynamicRef}`
  if (!table.has(ref)) {
    const target = node.resolveRef()
    table.set(ref, isSchemaNode(target) ? target : undefined)
  }
  return table.get(ref)
}

/** Remembers each verdict for the length of one check, so that references that double at every level stay cheap. */
function validateRef({ node, data, pointer, path }: JsonSchemaValidatorParams): JsonError[] {
  if (node.schema.$dynamicRef) return node.resolveRef({ pointer, path }).validate(data, pointer, path).errors
  const table = tableOf(verdicts, path)
  const key = `${node.$ref} ${pointer}`
  const known = table.get(key)
  if (known && known.data === data) return known.errors
  const errors = refTarget(node)?.validate(data, pointer, path).errors.slice(0, MOST_ERRORS) ?? []
  table.set(key, { data, errors })
  return errors
}

function compileChild(node: SchemaNode, step: string, schema: SchemaNode['schema']): SchemaNode {
  return node.compileSchema(schema, node.evaluationPath + step, node.schemaLocation + step)
}

/** As the library's, but into an object with no inherited names for an answer's keys to collide with. */
function parseProperties(node: SchemaNode): undefined {
  const properties: Record<string, SchemaNode> = Object.create(null)
  for (const [key, schema] of Object.entries<SchemaNode['schema']>(node.schema.properties ?? {})) {
    properties[key] = compileChild(node, `/properties/${key}`, schema)
  }
  node.properties = properties
}

type Matcher = Pick<RegExp, 'test'>

/** `pattern` and `patternProperties`, matched in the caller's way. */
export function patternKeywords(matcher: (pattern: string) => Matcher): Overrides {
  const parsePattern = (node: SchemaNode): undefined => {
    node.pattern = matcher(node.schema.pattern) as RegExp
  }
  const parseNames = (node: SchemaNode): undefined => {
    node.patternProperties = Object.entries<SchemaNode['schema']>(node.schema.patternProperties).map(
      ([name, schema]) => ({
        name,
        pattern: matcher(name) as RegExp,
        node: compileChild(node, `/patternProperties/${name}`, schema),
      }),
    )
  }
  return { pattern: { parse: parsePattern }, patternProperties: { parse: parseNames } }
}

export function fail(params: JsonSchemaValidatorParams, code: string, details: object = {}): JsonError {
  const { node, pointer, data } = params
  return node.createError(code, { pointer, schema: node.schema, value: data, ...details }, '')
}

function validateUnique(params: JsonSchemaValidatorParams): JsonError[] {
  if (!Array.isArray(params.data)) return []
  const seen = new Set<string>()
  return params.data.flatMap((item, index) => {
    const key = jsonKey(item)
    if (seen.has(key)) return fail(params, 'unique-items-error', { pointer: `${params.pointer}/${index}` })
    seen.add(key)
    return []
  })
}

const COMMON: Overrides = {
  ...NUMBER_KEYWORDS,
  properties: { parse: parseProperties },
  anyOf: { validate: validateUnion('anyOf') },
  oneOf: { validate: validateUnion('oneOf') },
  // The library's comparisons depend on the order of keys, or throw on a key named `valueOf`.
  uniqueItems: { validate: validateUnique },
  const: {
    validate: (params) => {
      const expected = params.node.schema.const
      return sameJson(params.data, expected) ? undefined : fail(params, 'const-error', { expected })
    },
  },
  enum: {
    validate: (params) => {
      const values = params.node.enum ?? []
      return values.some((value) => sameJson(params.data, value)) ? undefined : fail(params, 'enum-error', { values })
    },
  },
}

function metered(keyword: Keyword, onStep: OnStep | undefined): Keyword {
  const { validate } = keyword
  if (!validate || !onStep) return keyword
  return {
    ...keyword,
    validate: (params) => {
      onStep(params)
      return validate(params)
    },
  }
}

function adapt(draft: Draft, overrides: Overrides, onStep?: OnStep): Draft {
  // 2019-09 keeps the library's `$ref`, which also serves that draft's `$recursiveRef`.
  const all: Overrides = { ...COMMON, ...(draft !== draft2019 && { $ref: { validate: validateRef } }), ...overrides }
  return extendDraft(draft, {
    keywords: draft.keywords.map((keyword) => metered({ ...keyword, ...all[keyword.keyword] }, onStep)),
    // Messages are ours; the library's would print the whole value for each fault.
    errors: Object.fromEntries(Object.keys(draft.errors).map((code) => [code, ''])),
  })
}

/** Drafts 04 and 06 are read as 07. A schema that names no draft is 2020-12. */
export function draftOf(schema: unknown): '07' | '2019' | '2020' {
  const name = isJsonObject(schema) && typeof schema.$schema === 'string' ? schema.$schema : ''
  if (/draft-0[467]/.test(name)) return '07'
  return name.includes('2019-09') ? '2019' : '2020'
}

/** Makes a compiler. Patterns and formats are the caller's to supply, since only the server may run them. */
export function compiler(overrides: Overrides, onStep?: OnStep): (schema: JsonSchema) => SchemaNode {
  const drafts = {
    '07': adapt(draft07, overrides, onStep),
    '2019': adapt(draft2019, overrides, onStep),
    '2020': adapt(draft2020, overrides, onStep),
  }
  return (schema) => compileSchema(schema, { drafts: [drafts[draftOf(schema)]] })
}
