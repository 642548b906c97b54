import type { SchemaNode } from 'json-schema-library'
import type { JsonSchema } from '../../contract/common.ts'
import { isContainer, isJsonObject, stringifyJson } from '../../contract/json.ts'
import { compiler } from './compile.ts'
import { explain, MOST_PROBLEMS } from './explain.ts'
import { type Problem, toPointer } from './json.ts'
import { keywordProblems } from './keyword-problems.ts'
import { refProblems } from './ref-problems.ts'
import { TEXT_KEYWORDS } from './text-keywords.ts'
import { withinCpuTime } from './time-limit.ts'

export type { Problem }

const MAX_SCHEMA_BYTES = 256 * 1024
const MAX_SCHEMA_DEPTH = 32
const PLAIN_KEYWORDS = new Set(['type', 'minLength', 'const', 'title', 'description', 'x-beckon-widget'])
const PLAIN_LENGTH = 4000

const compile = compiler(TEXT_KEYWORDS)

const whole = (message: string): Problem[] => [{ path: [], message }]

function isDeeperThan(value: unknown, levels: number): boolean {
  if (!isContainer(value)) return false
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1))
}

/** The library asks `value[name]` in places, and would find a `constructor` in every object. */
function withoutInherited(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutInherited)
  if (!isJsonObject(value)) return value
  const copy = Object.create(null)
  for (const [key, part] of Object.entries(value)) if (part !== undefined) copy[key] = withoutInherited(part)
  return copy
}

/** Free text or a choice. A short one cannot be slow, and the time limit costs a thread each time. */
function isPlain(schema: JsonSchema, isChoice: boolean = false): boolean {
  return Object.entries(schema).every(([keyword, value]) =>
    keyword === 'anyOf' && !isChoice
      ? (value as JsonSchema[]).every((each) => isPlain(each, true))
      : PLAIN_KEYWORDS.has(keyword),
  )
}

export const isQuickToCheck = (schema: JsonSchema, value: unknown): boolean =>
  value === undefined || (isPlain(schema) && JSON.stringify([schema, value]).length < PLAIN_LENGTH)

let lastPlain: { text: string; node: SchemaNode } | undefined

/** Most answers are to the same schema as the one before: free text. */
function compilePlain(schema: JsonSchema): SchemaNode {
  const text = stringifyJson(schema)
  if (lastPlain?.text !== text) lastPlain = { text, node: compile(schema) }
  return lastPlain.node
}

/** Honest work grows with the size of its input, so the limit does too. */
function bounded(input: unknown, check: () => Problem[], tooSlow: string): Problem[] {
  try {
    return withinCpuTime(250 + JSON.stringify(input).length / 1000, check) ?? whole(tooSlow)
  } catch (error) {
    if (error instanceof RangeError) return whole('This is nested too deeply to check.')
    // A reference can lead into a part of the schema that is no schema, which the library does not survive.
    if (error instanceof Error) return whole(`The schema cannot be used: ${error.message}`)
    throw error
  }
}

/** What is wrong with a JSON Schema that an agent sent. Paths are relative to the schema. Server only. */
export function schemaProblems(schema: unknown): Problem[] {
  if (isDeeperThan(schema, MAX_SCHEMA_DEPTH)) {
    return whole(`The schema is nested more than ${MAX_SCHEMA_DEPTH} deep. Move inner parts into "$defs".`)
  }
  if (Buffer.byteLength(JSON.stringify(schema) ?? '') > MAX_SCHEMA_BYTES) {
    return whole(`The schema is larger than ${MAX_SCHEMA_BYTES / 1024} KiB. Ask for less at once.`)
  }
  const check = (): Problem[] => {
    const { problems, places } = keywordProblems(schema)
    return problems.length > 0 ? problems : refProblems(compile(schema as JsonSchema), places)
  }
  return bounded([schema], check, 'The schema takes too long to read. Simplify it.').slice(0, MOST_PROBLEMS)
}

/** What is wrong with a value, by a schema that passed `schemaProblems`. Paths are relative to the value. Server only. */
export function valueProblems(schema: JsonSchema, value: unknown): Problem[] {
  if (value === undefined) return whole('A value is required.')
  const check = (node: SchemaNode): Problem[] => explain(node.validate(withoutInherited(value)).errors, value)
  if (isQuickToCheck(schema, value)) return check(compilePlain(schema))
  return bounded(
    [schema, value],
    () => check(compile(schema)),
    'Checking this took too long, most likely on a slow pattern in the schema. Try a shorter value, or decline and tell the agent.',
  )
}

/** Where a default breaks its own schema. A form finds those itself, unless it would take a pattern or a format. */
export function unfitDefaults(schema: JsonSchema | undefined): string[] | undefined {
  const text = schema ? JSON.stringify(schema) : ''
  if (!schema || !text.includes('"default":') || !/"(pattern|patternProperties|format)":/.test(text)) return undefined
  const unfit: string[] = []
  const find = (): Problem[] => {
    const root = compile(schema)
    for (const [part, path] of keywordProblems(schema).places) {
      if (!isJsonObject(part) || part.default === undefined || part.default === null) continue
      const pointer = toPointer(path)
      const node = root.compileSchema(part, `#/$default${pointer}`, '#')
      if (!node.validate(withoutInherited(part.default)).valid) unfit.push(pointer)
    }
    return []
  }
  bounded([schema], find, '')
  return unfit.length > 0 ? unfit : undefined
}
