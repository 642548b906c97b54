import { BeckonError } from '../../contract/errors.ts'
import type { OptionTask } from '../../contract/interactions.ts'
import type { Block, Trigger } from '../../contract/skills.ts'
import { sourceOf } from './block.ts'
import type { Declaration } from './declarations.ts'
import { type FileRemark, inFile, type Skill } from './skill.ts'

/** Which blocks to run. All that is given must match. */
export interface Selector {
  id?: string | undefined
  /** Alone, it means the on-phase blocks of that phase. */
  phase?: string | undefined
  trigger?: Trigger | undefined
}

/** The skill is sound, but the caller did not say which of its blocks to run, or named one that it lacks. */
export class SelectorError extends BeckonError {
  constructor(message: string) {
    super('invalid', message)
  }
}

function refuse(skill: Skill, [first, ...more]: FileRemark[]): void {
  if (!first) return
  const rest = more.length > 0 ? ` "beckon skill lint" lists ${more.length} more.` : ''
  throw new BeckonError(
    'invalid',
    `The skill ${skill.id} cannot be run. ${first.file}:${first.line}: ${first.message}${rest}`,
  )
}

const describe = ({ id, trigger, phase }: Declaration): string => `${id} (${[trigger, phase ?? []].flat().join(' ')})`

/** The blocks to run, in the order of the file. Only before-start may match none, since it is tried on any skill. */
export function selectBlocks(skill: Skill, { id, phase, trigger: named }: Selector): Block[] {
  refuse(skill, skill.problems)
  const trigger = named ?? (id === undefined && phase !== undefined ? 'on-phase' : undefined)
  const wanted = Object.entries({ id, phase, trigger }).filter(([, value]) => value !== undefined)
  const found = skill.declarations.filter((each) =>
    wanted.every(([key, value]) => each[key as keyof Selector] === value),
  )
  const isStart = wanted.length === 1 && trigger === 'before-start'
  if (wanted.length === 0 || (found.length === 0 && !isStart)) {
    const what =
      wanted.length > 0
        ? `No block has ${wanted.map((pair) => pair.join(' ')).join(' and ')}.`
        : 'Name an id, a phase or a trigger.'
    throw new SelectorError(
      `${what} The skill ${skill.id} has: ${skill.declarations.map(describe).join(', ') || 'none'}.`,
    )
  }
  const broken = found.flatMap(({ block, problems }) => (block ? [] : problems))
  refuse(skill, inFile(skill.file, broken))
  const blocks = found.flatMap(({ block }) => block ?? [])
  if (trigger === 'on-confirmation' && blocks.length > 1)
    throw new SelectorError(`Each confirmation is for its own action. Name one id: ${found.map(describe).join(', ')}.`)
  return blocks
}

/** The fields of a block whose options the agent works out. */
export function optionTasks({ fields }: Block): OptionTask[] {
  return fields.flatMap((field) => {
    const { source, path, extract, fallback = [] } = sourceOf(field) ?? {}
    if (source !== 'file' && source !== 'agent') return []
    return {
      field: field.id,
      label: field.label,
      source,
      extract,
      path: source === 'file' ? path : undefined,
      fallback,
    }
  })
}
