import type { z } from 'zod'
import { loadSkill } from '../../client/skill-files.ts'
import { runSkill, type SkillRun } from '../../client/skill-run.ts'
import { parseInput } from '../../contract/errors.ts'
import { newInteractionSchema, type OptionTask, type SuppliedOptions } from '../../contract/interactions.ts'
import { stringifyJson } from '../../contract/json.ts'
import type { Block } from '../../contract/skills.ts'
import { optionTasks, type Selector } from '../../core/skills/select.ts'
import { revealHidden } from '../../core/wording/reveal.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { printJson } from '../output.ts'
import { agentFor, fieldsOf, remark, sayWaiting, untilStopped } from '../waiting/agent.ts'
import { WAIT_EXIT, type WaitFlags } from '../waiting/flags.ts'
import { selectedBlocks } from './inspect.ts'

interface Flags extends Selector, WaitFlags {
  options?: { json: unknown }
  action?: { json: unknown }
  command?: string
  resume?: string[]
  to?: string
  json?: boolean
}

const jsonFlagsSchema = newInteractionSchema.pick({ options: true, action: true })

function readJsonFlags(given: object): z.output<typeof jsonFlagsSchema> {
  try {
    return parseInput(jsonFlagsSchema, given)
  } catch (error) {
    throw new CliError(`--${(error as Error).message}`, EXIT.usage)
  }
}

/** A key is a reference, or a field's id alone. A misspelt one would silently give the fallback. */
function optionResolver(
  given: SuppliedOptions,
  blocks: Block[],
): (task: OptionTask, block: Block) => string[] | undefined {
  const options = new Map(Object.entries(given))
  const known = blocks.flatMap((block) => optionTasks(block).map(({ field }) => [`${block.id}.${field}`, field]))
  const unknownKey = [...options.keys()].find((key) => !known.flat().includes(key))
  if (unknownKey !== undefined) {
    const references = known.map(([reference]) => reference).join(', ') || 'none'
    throw new CliError(
      `--options names "${unknownKey}". The fields with dynamic options are: ${references}.`,
      EXIT.usage,
    )
  }
  return ({ field, problem, path }, { id }) => {
    const found = options.get(`${id}.${field}`) ?? options.get(field)
    const why = problem ? `${path} is not read. ${problem}` : 'For better ones, see "beckon skill options".'
    if (!found) remark(`${id}.${field} gets its fallback options.`, why)
    return found
  }
}

/** A confirmation that may be skipped still fails here, so that `beckon skill run … && act` is safe. */
function exitCodeOf({ results }: SkillRun): number {
  const stop = results.find(
    ({ proceed, authorized, confirmation_record }) => !(confirmation_record ? authorized : proceed),
  )
  if (!stop) return 0
  const status = stop.request_status
  return status === 'expired' || status === 'cancelled' ? WAIT_EXIT[status] : WAIT_EXIT.denied
}

function print({ values, sentence, results }: SkillRun): void {
  const references = Object.entries(values).map(([reference, value]) => `${reference} = ${stringifyJson(value)}`)
  const tokens = results.flatMap(({ resume }) => (resume ? `To resume: --resume ${resume.resume_token}` : []))
  console.log(revealHidden([...references, sentence || 'This skill has no such block.', ...tokens].join('\n')))
}

export async function run(folder: string, flags: Flags): Promise<void> {
  const { id, phase, trigger, command, to } = flags
  const call = command === undefined ? flags.action?.json : { tool: 'shell', args: { command } }
  const { options = {}, action } = readJsonFlags({ options: flags.options?.json, action: call })
  const skill = await loadSkill(folder)
  const resolveOptions = optionResolver(options, selectedBlocks(skill, flags))
  const outcome = await untilStopped((signal) =>
    runSkill(agentFor(flags), skill, {
      ...{ id, phase, trigger, action, to, resolveOptions, signal },
      ...fieldsOf(flags),
      resume_tokens: flags.resume,
      onPending: ({ url }) => sayWaiting(url),
    }),
  )
  process.exitCode = exitCodeOf(outcome)
  if (flags.json) printJson(outcome)
  else print(outcome)
}
