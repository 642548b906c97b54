import type { z } from 'zod'
import { isJsonObject } from '../contract/common.ts'
import type { Issue } from '../contract/errors.ts'
import { type Block, blockSchema, type Trigger } from '../contract/skills.ts'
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

function check(declared: unknown): { block: Block | null; problems: Issue[]; warnings: Issue[] } {
  const { data: block, error } = blockSchema.safeParse(declared, { error: wording })
  if (!block || !isJsonObject(declared)) return { block: null, problems: error?.issues ?? [], warnings: [] }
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
  const heads = value.map((declared) => (isJsonObject(declared) ? declared : {}))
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
