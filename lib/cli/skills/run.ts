import { realpathSync } from 'node:fs'
import type { z } from 'zod'
import { Beckon } from '../../client/beckon.ts'
import { loadSkill } from '../../client/skill-files.ts'
import { runSkill, type SkillRun } from '../../client/skill-run.ts'
import { messageOf } from '../../client/text.ts'
import { parseInput } from '../../contract/errors.ts'
import { type SuppliedOptions, suppliedOptionsSchema } from '../../contract/interactions.ts'
import { actionSchema } from '../../contract/requests.ts'
import type { Block } from '../../contract/skills.ts'
import { revealHidden } from '../../rules/reveal.ts'
import { optionTasks, type Selector, selectBlocks } from '../../skills/select.ts'
import { agentConnection } from '../agent-connection.ts'
import { CliError, EXIT } from '../cli-error.ts'
import { printJson } from '../output.ts'

type TextFlag = 'project' | 'options' | 'command' | 'action' | 'context' | 'session' | 'to' | 'timeout'
type Flags = Selector & Partial<Record<TextFlag, string>> & { resume?: string[]; json?: boolean }

function jsonFlag<S extends z.ZodType>(name: string, text: string | undefined, schema: S): z.output<S> | undefined {
  try {
    return text === undefined ? undefined : parseInput(schema, JSON.parse(text))
  } catch (error) {
    throw new CliError(`--${name} cannot be used (see --help): ${messageOf(error)}`, EXIT.usage)
  }
}

/** A key is a reference, or a field's id alone. A misspelt one would silently give the fallback. */
function readOptions(text: string | undefined, blocks: Block[]): SuppliedOptions {
  const options = jsonFlag('options', text, suppliedOptionsSchema) ?? {}
  const known = blocks.flatMap((block) => optionTasks(block).map(({ field }) => [`${block.id}.${field}`, field]))
  const stranger = Object.keys(options).find((key) => !known.flat().includes(key))
  if (stranger === undefined) return options
  const references = known.map(([reference]) => reference).join(', ') || 'none'
  throw new CliError(`--options names "${stranger}". The fields with dynamic options are: ${references}.`, EXIT.usage)
}

/** A confirmation that may be skipped still fails here, so that `beckon skill run … && act` is safe. */
function exitCodeOf({ results }: SkillRun): number {
  const stop = results.find(
    ({ proceed, authorized, confirmation_record }) => !(confirmation_record ? authorized : proceed),
  )
  if (!stop) return 0
  return stop.request_status === 'expired' ? 6 : 5
}

export async function run(folder: string, flags: Flags): Promise<void> {
  const { id, phase, trigger, project = '.', command, context, session, to } = flags
  const skill = await loadSkill(folder)
  const options = new Map(Object.entries(readOptions(flags.options, selectBlocks(skill, flags))))
  const action =
    command === undefined ? jsonFlag('action', flags.action, actionSchema) : { tool: 'shell', args: { command } }
  const cwd = realpathSync(project)
  const { url, secret } = agentConnection(cwd)
  const outcome = await runSkill(new Beckon({ url, key: secret, session, cwd }), skill, {
    ...{ id, phase, trigger, project, action, context, to },
    timeout_ms: flags.timeout === undefined ? undefined : Number(flags.timeout) * 1000,
    resume_tokens: flags.resume,
    resolveOptions: ({ field }, block) => options.get(`${block.id}.${field}`) ?? options.get(field),
    onPending: (request) => console.error(`Waiting for a person: ${request.url}`),
  })
  process.exitCode = exitCodeOf(outcome)
  if (flags.json) return printJson(outcome)
  const references = Object.entries(outcome.values).map(
    ([reference, value]) => `${reference} = ${JSON.stringify(value)}`,
  )
  const tokens = outcome.results.flatMap(({ resume }) => (resume ? `To resume: --resume ${resume.resume_token}` : []))
  console.log(revealHidden([...references, outcome.sentence || 'This skill has no such block.', ...tokens].join('\n')))
}
