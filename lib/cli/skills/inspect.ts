import { join } from 'node:path'
import { loadSkill, readOptionTasks } from '../../client/skill-files.ts'
import type { OptionTask } from '../../contract/interactions.ts'
import { stringifyJson } from '../../contract/json.ts'
import type { Block } from '../../contract/skills.ts'
import { lintSkill } from '../../core/skills/lint.ts'
import { type Selector, SelectorError, selectBlocks } from '../../core/skills/select.ts'
import type { FileRemark, Skill } from '../../core/skills/skill.ts'
import { plural } from '../../core/wording/grammar.ts'
import { revealHidden } from '../../core/wording/reveal.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { printJson } from '../output.ts'

/** The blocks that the flags name. Flags that name none are a wrong call, whereas a broken skill is a failure. */
export function selectedBlocks(skill: Skill, flags: Selector): Block[] {
  try {
    return selectBlocks(skill, flags)
  } catch (error) {
    throw error instanceof SelectorError ? new CliError(error.message, EXIT.usage) : error
  }
}

export async function lint(folder: string, { json }: { json?: boolean }): Promise<void> {
  const report = lintSkill(await loadSkill(folder))
  const { interactions, problems, warnings } = report
  if (problems.length > 0) process.exitCode = EXIT.failed
  if (json) return printJson(report)
  const place = ({ file, line }: FileRemark): string => `${join(folder, file)}:${line}`
  const lines = [
    ...interactions.map(({ id, trigger, phase }) => `${id}: ${[trigger, phase ?? []].flat().join(' ')}`),
    ...problems.map((problem) => `${place(problem)}: ${problem.message}`),
    ...warnings.map((warning) => `${place(warning)}: warning: ${warning.message}`),
    `${plural(interactions.length, 'interaction')}, ${plural(problems.length, 'problem')}, ${plural(warnings.length, 'warning')}`,
  ]
  console.log(revealHidden(lines.join('\n')))
}

function describeTask({ field, label, extract, path, content, problem, fallback }: OptionTask): string {
  const source =
    path === undefined ? 'From what you know.' : `From ${path}: ${problem ?? `\n${content?.replaceAll('\r\n', '\n')}`}`
  return [`${field}: ${label}`, `Extract: ${extract ?? label}`, `Fallback: ${stringifyJson(fallback)}`, source].join(
    '\n',
  )
}

export async function showOptionTasks(
  folder: string,
  { json, ...selector }: Selector & { json?: boolean },
): Promise<void> {
  const blocks = selectedBlocks(await loadSkill(folder), selector)
  const tasks: OptionTask[] = []
  for (const block of blocks)
    for (const task of await readOptionTasks(block, '.')) tasks.push({ ...task, field: `${block.id}.${task.field}` })
  if (json) printJson({ option_tasks: tasks })
  else console.log(revealHidden(tasks.map(describeTask).join('\n\n') || 'No field there has dynamic options.'))
}
