import { proposePlan } from '../../../client/routes.ts'
import { storable } from '../../../core/wording/clip.ts'
import { collect } from '../../hooks/collect.ts'
import type { CallReply, Hook, ToolUse } from '../../hooks/types.ts'
import { textOf } from '../payload.ts'

const MAX_PLAN = 200_000

/** Puts a plan to the owner. With the input echoed, an `allow` leaves plan mode with no prompt. */
export async function askAboutPlan(hook: Hook, use: ToolUse): Promise<CallReply> {
  const text = textOf(use.input.plan)
  if (text === undefined || text.length > MAX_PLAN) return { type: 'pass' }
  const body = { session: use.session, plan: storable(text, MAX_PLAN) }
  const { result, url } = await collect(hook, use, (api) => api.call(proposePlan, { body }))
  if (!result) {
    const reason = `Beckon: the plan is still pending (${url}). Do not start on it. End your turn, and you will be told.`
    return { type: 'deny', reason }
  }
  const note = result.comment ? `The person's comment: ${result.comment}` : undefined
  if (result.value === 'approve') return { type: 'allow', input: use.input, note }
  const what = result.value === 'revise' ? 'the plan was sent back. Revise it.' : 'the plan was not approved.'
  return { type: 'deny', reason: `Beckon: ${what} ${note ?? ''}`.trim() }
}
