import { answerRequest, denyRequest } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { PLAN } from '../../core/wording/session-words.ts'
import { askNote, noteStep, type OpenRequest, runMenu } from './menu.ts'
import { warn } from './prompts.ts'

const answer = ({ api, card, note }: OpenRequest, value: string): Promise<BeckonRequest> =>
  api.call(answerRequest, { params: { id: card.request.id }, body: { value, comment: note } })

export function settleTurn(open: OpenRequest): Promise<BeckonRequest | undefined> {
  let text = ''
  async function reply(): Promise<BeckonRequest | undefined> {
    text = (await open.prompts.type('What should it do next?', { initial: text })).trim()
    return text ? answer(open, text) : undefined
  }
  return runMenu(open, () => [
    { label: 'Reply', value: reply },
    { label: 'Dismiss', value: () => open.api.call(denyRequest, { params: { id: open.card.request.id }, body: {} }) },
  ])
}

export async function settlePlan(open: OpenRequest): Promise<BeckonRequest | undefined> {
  if (!open.card.request.viewer?.can_decide) return void warn(PLAN.notYours)
  return runMenu(open, () => [
    { label: PLAN.approve, value: () => answer(open, 'approve') },
    { label: PLAN.revise, hint: 'with notes', value: () => askNote(open).then(() => answer(open, 'revise')) },
    noteStep(open),
  ])
}
