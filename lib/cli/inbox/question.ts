import { answerRequest } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { answerSchema } from '../../core/forms/answer-schema.ts'
import { CARD } from '../../core/wording/card-words.ts'
import { Form } from './form.ts'
import { callOrAskAgain, denyStep, noteStep, type OpenRequest, runMenu, type Step } from './menu.ts'
import { warn } from './prompts.ts'

export function settleQuestion(open: OpenRequest): Promise<BeckonRequest | undefined> {
  const { api, prompts } = open
  const { request } = open.card
  if (!request.viewer?.can_decide) {
    warn(CARD.notYours)
    return runMenu(open, () => [denyStep(open)])
  }
  const form = new Form(prompts, answerSchema(request), 'Your answer')
  const confirmsOnly = request.external_url !== null && request.schema === undefined && !request.options
  let filled = confirmsOnly

  const send = (remember?: true): Promise<BeckonRequest | undefined> =>
    callOrAskAgain(form, '/value', () =>
      api.call(answerRequest, {
        params: { id: request.id },
        body: { value: form.value, comment: open.note, remember, revision: request.revision },
      }),
    )
  const fillStep = (label: string, fill: () => Promise<void>): Step => ({
    label,
    value: async () => {
      await fill()
      filled = true
    },
  })
  const sendSteps: Step[] = [
    { label: confirmsOnly ? CARD.done : CARD.send, value: () => send() },
    ...(request.topic
      ? [{ label: `${CARD.remember}, and send it`, hint: CARD.rememberHint, value: () => send(true) }]
      : []),
  ]
  const fillSteps = (): Step[] => [
    fillStep(filled ? 'Change the answer' : 'Answer', () => form.fill()),
    ...(request.schema === undefined ? [] : [fillStep('Write it as JSON', () => form.fillAsJson())]),
  ]
  return runMenu(open, () => [
    ...(filled ? sendSteps : []),
    ...(confirmsOnly ? [] : fillSteps()),
    noteStep(open),
    denyStep(open),
  ])
}
