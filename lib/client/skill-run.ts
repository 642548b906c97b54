import type { JsonObject } from '../contract/common.ts'
import type { InteractionResult, OptionTask } from '../contract/interactions.ts'
import type { Block } from '../contract/skills.ts'
import { type Selector, selectBlocks } from '../core/skills/select.ts'
import type { Skill } from '../core/skills/skill.ts'
import type { Beckon, InteractionRequest, SendOptions } from './beckon.ts'
import { loadSkill, readOptionTasks } from './skill-files.ts'

type Extracted = readonly string[] | undefined

export interface SkillRunOptions
  extends Selector,
    Omit<InteractionRequest, 'skill' | 'block' | 'options'>,
    Omit<SendOptions, 'idempotencyKey'> {
  /** The folder that `source: file` reads from. By default the working directory. */
  project?: string | undefined
  /** Works out one dynamic field's options, usually by asking a model. With none, the field gets its fallback. */
  resolveOptions?: ((task: OptionTask, block: Block) => Extracted | Promise<Extracted>) | undefined
}

export interface SkillRun {
  /** Whether the skill goes on. It is no permission. */
  proceed: boolean
  /** True only when a confirmation was approved. */
  authorized: boolean
  /** Every answer, by reference. */
  values: JsonObject
  sentence: string
  results: InteractionResult[]
}

/** Puts blocks to a person one after another, as far as the first that stops the skill. */
export async function runBlocks(blocks: Block[], ask: (block: Block) => Promise<InteractionResult>): Promise<SkillRun> {
  const results: InteractionResult[] = []
  for (const block of blocks) {
    const result = await ask(block)
    results.push(result)
    if (!result.proceed) break
  }
  return {
    proceed: results.every(({ proceed }) => proceed),
    authorized: results.some(({ authorized }) => authorized),
    values: Object.fromEntries(results.flatMap(({ values }) => Object.entries(values))),
    sentence: results.map(({ sentence }) => sentence).join('\n'),
    results,
  }
}

/** Runs the blocks that `id`, `phase` or `trigger` select, of a loaded skill or the one in a folder. */
export async function runSkill(beckon: Beckon, from: Skill | string, settings: SkillRunOptions): Promise<SkillRun> {
  const { id, phase, trigger, project = '.', resolveOptions, signal, onPending, ...fields } = settings
  const skill = typeof from === 'string' ? await loadSkill(from) : from
  return runBlocks(selectBlocks(skill, { id, phase, trigger }), async (block) => {
    const options: [string, string[]][] = []
    for (const task of resolveOptions ? await readOptionTasks(block, project) : [])
      options.push([task.field, [...((await resolveOptions?.(task, block)) ?? [])]])
    const request = {
      ...fields,
      skill: { id: skill.id, version: skill.version },
      block,
      options: Object.fromEntries(options),
    }
    return beckon.interact(request, { signal, onPending })
  })
}
