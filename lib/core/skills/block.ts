import type { Issue } from '../../contract/errors.ts'
import { stringifyJson } from '../../contract/json.ts'
import {
  type Block,
  FIELD_TYPES,
  type FieldType,
  flagSchema,
  type SkillField,
  TRIGGERS,
  type Trigger,
} from '../../contract/skills.ts'

export const triggerOf = ({ trigger }: { trigger?: unknown }): Trigger =>
  TRIGGERS.find((known) => known === String(trigger).toLowerCase()) ?? 'on-demand'

export const typeOf = ({ type }: SkillField): FieldType => FIELD_TYPES.find((known) => known === type) ?? 'text'

export const takesOptions = (field: SkillField): boolean => /select|ranked/.test(typeOf(field))
const takesList = (field: SkillField): boolean => /multi-select|ranked/.test(typeOf(field))

/** A confirmation is never resumed: each action is approved afresh. */
export const isResumable = (block: Block): boolean => block.resume === true && triggerOf(block) !== 'on-confirmation'

type Source = Exclude<SkillField['options'], string[] | undefined>

/** Where a field's options come from, unless the skill lists them. */
export const sourceOf = (field: SkillField): Source | undefined =>
  takesOptions(field) && !Array.isArray(field.options) ? field.options : undefined

export const at = (path: PropertyKey[], message: string): Issue => ({ path, message })
export const below = (issues: Issue[], ...prefix: PropertyKey[]): Issue[] =>
  issues.map(({ path, message }) => at([...prefix, ...path], message))

function optionProblems(field: SkillField): Issue[] {
  if (!takesOptions(field)) return []
  if (!field.options) return [at(['options'], `A ${field.type} field needs options: a list, or a source.`)]
  const { source, path } = sourceOf(field) ?? {}
  if (source === 'script')
    return [at(['options', 'source'], '"source: script" is refused: Beckon runs no skill’s code. Use file or agent.')]
  if (source === 'file') return path ? [] : [at(['options', 'path'], '"source: file" needs the path of the file.')]
  return source === undefined || source === 'agent' ? [] : [at(['options', 'source'], 'Must be file or agent.')]
}

function defaultProblem(field: SkillField): string | undefined {
  const { default: given, options } = field
  if (given === undefined) return undefined
  if (typeOf(field) === 'confirm') return flagSchema.safeParse(given).success ? undefined : 'Must be true or false.'
  if (takesList(field) ? !Array.isArray(given) : typeof given !== 'string')
    return takesList(field) ? 'Must be a list, as in [first, second].' : 'Must be one text.'
  if (!takesOptions(field) || !Array.isArray(options) || options.length === 0) return undefined
  const unlisted = [given].flat().find((value) => !options.includes(String(value)))
  return unlisted === undefined ? undefined : `${stringifyJson(unlisted)} is not among the options.`
}

function fieldProblems(field: SkillField, index: number, fields: SkillField[]): Issue[] {
  const repeated = fields.findIndex(({ id }) => id === field.id) < index
  const badDefault = defaultProblem(field)
  const issues = [
    ...(repeated ? [at(['id'], `An earlier field of this block is also called "${field.id}". Rename one.`)] : []),
    ...optionProblems(field),
    ...(badDefault ? [at(['default'], badDefault)] : []),
  ]
  return below(issues, 'fields', index)
}

/** The rules across the keys of a block. One that breaks any cannot be run. */
export function blockProblems(block: Block): Issue[] {
  const issues = block.fields.flatMap(fieldProblems)
  if (block.trigger === 'on-phase' && !block.phase) issues.push(at(['phase'], 'An on-phase block names its phase.'))
  if (block.trigger === 'on-confirmation' && !block.confirmation_record)
    issues.push(
      at(['confirmation_record'], 'An on-confirmation block needs one, with proposed_action and target_resource.'),
    )
  return issues
}
