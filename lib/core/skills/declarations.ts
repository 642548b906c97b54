import type { z } from 'zod'
import type { JsonObject } from '../../contract/common.ts'
import type { Issue } from '../../contract/errors.ts'
import { isJsonObject, objectOf } from '../../contract/json.ts'
import { type Block, blockSchema, MOST_FIELDS, skillFieldSchema, type Trigger } from '../../contract/skills.ts'
import { blockWarnings, pathProblems } from './advice.ts'
import { at, blockProblems, triggerOf } from './block.ts'
import { type Remark, readYaml } from './yaml.ts'
import { unfenced } from './yaml-text.ts'

const MOST_BLOCKS = 200

/** One block as it is written. It can be found even when it is too broken to run. */
export interface Declaration {
  id: unknown
  trigger: Trigger
  phase: unknown
  block: Block | null
  problems: Remark[]
  warnings: Remark[]
}

export interface Declarations {
  declarations: Declaration[]
  /** Those of the file as a whole. With any, nothing in it can be run. */
  problems: Remark[]
}

const KINDS: Record<string, string> = { string: 'text', array: 'a list', object: 'a set of keys' }

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'Required.'
  return issue.code === 'invalid_type' ? `Must be ${KINDS[issue.expected] ?? issue.expected}.` : undefined
}

/** The keys that are sound by themselves. The others are undefined, even where the type says that they are required. */
function soundKeys<Schema extends z.ZodObject>({ shape }: Schema, declared: unknown): z.output<Schema> {
  const written = objectOf(declared)
  const entries = Object.entries(shape).map(([key, schema]) => [key, schema.safeParse(written[key]).data])
  return Object.fromEntries(entries)
}

/** The rules across keys, on what is left of a malformed block, so that one problem does not hide another. */
function furtherProblems(declared: JsonObject, known: Issue[]): Issue[] {
  const written = Array.isArray(declared.fields) ? declared.fields.slice(0, MOST_FIELDS) : []
  const rest = { ...soundKeys(blockSchema, declared), fields: written.map((each) => soundKeys(skillFieldSchema, each)) }
  const overlap = (a: Issue, b: Issue): boolean => a.path.every((key, depth) => key === (b.path[depth] ?? key))
  const found = [...blockProblems(rest), ...pathProblems(rest)]
  return found.filter((issue) => !known.some((other) => overlap(issue, other)))
}

function check(declared: unknown): { block: Block | null; problems: Issue[]; warnings: Issue[] } {
  const { data: block, error } = blockSchema.safeParse(declared, { error: wording })
  const malformed = error?.issues ?? []
  if (!isJsonObject(declared)) return { block: null, problems: malformed, warnings: [] }
  if (!block) return { block: null, problems: [...malformed, ...furtherProblems(declared, malformed)], warnings: [] }
  const problems = blockProblems(block)
  return {
    block: problems.length > 0 ? null : block,
    problems: [...problems, ...pathProblems(block)],
    warnings: blockWarnings(block, declared),
  }
}

/** Reads the text of INTERACTIONS.md. */
export function readDeclarations(text: string): Declarations {
  const { value, errors, lineOf } = readYaml(unfenced(text))
  if (errors.length > 0) return { declarations: [], problems: errors }
  if (!Array.isArray(value) || value.length === 0 || value.length > MOST_BLOCKS) {
    const message = `Write a YAML list of 1 to ${MOST_BLOCKS} blocks, each starting with "- id:", bare or in a yaml code fence.`
    return { declarations: [], problems: [{ line: lineOf([]), message }] }
  }
  const heads = value.map(objectOf)
  const declarations = heads.map(({ id, trigger, phase }, index): Declaration => {
    const { block, problems, warnings } = check(value[index])
    const repeated = typeof id === 'string' && heads.findIndex((other) => other.id === id) < index
    if (repeated) problems.push(at(['id'], `An earlier block is also called "${id}". Rename one.`))
    const remark = ({ path, message }: Issue): Remark => {
      const place = [typeof id === 'string' ? id : `block ${index + 1}`, ...path].join('.')
      return { line: lineOf([index, ...path]), message: `${place}: ${message}` }
    }
    const head = { id, trigger: triggerOf({ trigger }), phase }
    return { ...head, block: repeated ? null : block, problems: problems.map(remark), warnings: warnings.map(remark) }
  })
  return { declarations, problems: [] }
}
