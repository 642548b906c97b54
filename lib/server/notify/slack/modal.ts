import type { ModalView } from '@slack/web-api'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { KIND_LABELS } from '../../../core/wording/request-words.ts'
import { revealHidden } from '../../../core/wording/reveal.ts'
import { linkBlock, noticeContent, paragraph, plain } from './blocks.ts'
import type { Card, Choice } from './card.ts'
import type { Form } from './form.ts'

const SUBMIT: Record<Choice['does'], string> = { approve: 'Allow', answer: 'Send answer', deny: 'Send' }

/** The card again, since a modal hides its message, and then the form. */
export function formModal(
  request: BeckonRequest,
  card: Card,
  choice: Choice,
  { inputs = [], leftOut }: Form,
): ModalView {
  const notes = [
    choice.form?.description && inputs[0]?.path.length !== 0 ? choice.form.description : '',
    leftOut.length > 0 ? `Optional, and only in Beckon: ${leftOut.join(', ')}.` : '',
  ]
  return {
    type: 'modal',
    callback_id: choice.id,
    private_metadata: `${request.id} ${card.seal}`,
    title: plain(choice.does === 'deny' ? choice.label : KIND_LABELS[request.kind]),
    submit: plain(SUBMIT[choice.does]),
    blocks: [
      ...card.blocks,
      ...notes.filter((note) => note.trim()).map((note) => paragraph(revealHidden(note))),
      ...inputs.map(({ block }) => block),
      linkBlock(request.url),
    ],
  }
}

/** Laid over a form, which keeps what was typed. */
export const noticeModal = (words: string, url: string): ModalView => ({
  type: 'modal',
  title: plain('Not sent'),
  close: plain('Back'),
  blocks: noticeContent(words, url).blocks,
})
