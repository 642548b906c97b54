import type { JsonObject } from '../../contract/common.ts'
import type { Issue } from '../../contract/errors.ts'
import { objectOf } from '../../contract/json.ts'
import {
  type Block,
  blockSchema,
  FIELD_TYPES,
  optionSourceSchema,
  skillFieldSchema,
  TRIGGERS,
} from '../../contract/skills.ts'
import { at, below, isResumable, sourceOf, takesOptions, triggerOf, typeOf } from './block.ts'

function unknownKeys(declared: unknown, { shape }: { shape: object }): Issue[] {
  return Object.keys(objectOf(declared))
    .filter((key) => !Object.hasOwn(shape, key))
    .map((key) => at([key], `Unknown key, which is ignored. The keys here are ${Object.keys(shape).join(', ')}.`))
}

/** What the draft lets pass, but its author is unlikely to have meant. `declared` is the block before parsing. */
export function blockWarnings(block: Block, declared: JsonObject): Issue[] {
  const issues = unknownKeys(declared, blockSchema)
  if (triggerOf(block) !== block.trigger)
    issues.push(at(['trigger'], `"${block.trigger}" is handled as on-demand. The triggers are ${TRIGGERS.join(', ')}.`))
  if (block.resume && !isResumable(block)) issues.push(at(['resume'], 'A confirmation is never resumed.'))
  if (block.confirmation_record && triggerOf(block) !== 'on-confirmation')
    issues.push(at(['confirmation_record'], 'Only an on-confirmation block authorises, so this is ignored.'))
  for (const [index, field] of block.fields.entries()) {
    const written = (declared.fields as JsonObject[])[index]
    const own = [
      ...unknownKeys(written, skillFieldSchema),
      ...below(unknownKeys(written?.options, optionSourceSchema), 'options'),
    ]
    if (typeOf(field) !== field.type)
      own.push(at(['type'], `"${field.type}" is shown as text. The types are ${FIELD_TYPES.join(', ')}.`))
    else if (field.options && !takesOptions(field)) own.push(at(['options'], `A ${field.type} field ignores options.`))
    issues.push(...below(own, 'fields', index))
  }
  return issues
}

const LEAVES_PROJECT = /^(?:[/\\~]|[a-z]:)|(?:^|[/\\])\.\.(?:[/\\]|$)/i

/** Files that will never be read. The block still runs, on its fallbacks. */
export function pathProblems({ fields }: Block): Issue[] {
  return fields.flatMap((field, index) => {
    const { source, path = '' } = sourceOf(field) ?? {}
    if (source !== 'file' || !LEAVES_PROJECT.test(path)) return []
    return at(['fields', index, 'options', 'path'], 'Must be a relative path that stays inside the project.')
  })
}
