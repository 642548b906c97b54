import { invalid, invalidField } from '../../contract/errors.ts'
import type { NewInteraction, SuppliedOptions } from '../../contract/interactions.ts'
import type { NewRequest } from '../../contract/requests.ts'
import type { Interaction } from '../../contract/skills.ts'
import { actionDigest, digest } from '../proof/digest.ts'
import { blockProblems, isResumable, sourceOf, triggerOf } from './block.ts'
import { formOf } from './form.ts'

export type CompiledRequest = NewRequest & { interaction: Interaction }

/** A field is named by its id, or by its reference as in the answers and in `beckon skill options`. */
function optionsByField({ block, options = {} }: NewInteraction): SuppliedOptions {
  const ids = new Map(block.fields.map(({ id }) => [`${block.id}.${id}`, id]))
  return Object.fromEntries(Object.entries(options).map(([key, list]) => [ids.get(key) ?? key, list]))
}

function check({ block, action }: NewInteraction, options: SuppliedOptions): void {
  const problems = blockProblems(block)
  if (problems.length > 0) throw invalid(problems, 'block')
  const dynamic = block.fields.filter(sourceOf).map(({ id }) => id)
  const unlisted = Object.keys(options).find((id) => !dynamic.includes(id))
  if (unlisted !== undefined) {
    const message = `"${block.id}" has no such field with dynamic options. It has: ${dynamic.join(', ') || 'none'}.`
    throw invalid([{ path: ['options', unlisted], message }])
  }
  if (action && triggerOf(block) !== 'on-confirmation')
    throw invalidField(
      'action',
      `"${block.id}" collects input and authorises nothing. Only on-confirmation takes an action.`,
    )
}

/** One block as an ordinary request: a question, or for on-confirmation an authority request for one action. */
export function compileInteraction(input: NewInteraction): CompiledRequest {
  const supplied = optionsByField(input)
  check(input, supplied)
  const { skill, block, options, action: given, resume_tokens, context, ...rest } = input
  const { id, phase, phase_kind, confirmation_record: record } = block
  const trigger = triggerOf(block)
  const interaction: Interaction = {
    ...{ id, skill, trigger, phase, phase_kind },
    on_skip: block['on-skip'] ?? 'abort',
    resume: isResumable(block),
    block_digest: digest([skill, block]),
  }
  const request = {
    ...rest,
    question: block.title,
    context: [block.description, context].filter(Boolean).join('\n\n') || undefined,
    schema: formOf(block, supplied),
    stage: trigger === 'before-start' ? ('initial' as const) : ('during' as const),
  }
  if (trigger !== 'on-confirmation' || !record) return { ...request, dimension: 'information', interaction }
  const action = given ?? { tool: record.proposed_action, args: { target_resource: record.target_resource } }
  const confirms = { ...record, action_digest: actionDigest(action) }
  return { ...request, dimension: 'authority', action, interaction: { ...interaction, confirms } }
}
