import fc from 'fast-check'
import { expect, test } from 'vitest'
import { revealHidden } from '../../../core/wording/reveal.ts'
import { isDrawable, objectsIn } from '../../testing/slack.ts'
import { requestMessage } from '../message.ts'
import { cardContent, cardOf } from './card.ts'
import { readInputs } from './form.ts'
import { formModal } from './modal.ts'

const PIECES = [
  '<!channel>',
  '<@U1>',
  '<https://evil.example|ok>',
  '@here',
  '*b*',
  '```',
  '&amp;',
  '\n',
  ' ',
  '\u202e',
  '😀',
]
const words = fc
  .array(
    fc.oneof(
      fc.constantFrom(...PIECES),
      fc.string(),
      fc.nat(6000).map((n) => 'x'.repeat(n)),
    ),
    { minLength: 1, maxLength: 4 },
  )
  .map((parts) => parts.join('') || '.')

const BASE = {
  id: 'req_1',
  url: 'https://beckon.example.com/requests/req_1',
  status: 'pending',
  revision: '',
  urgency: 'medium',
  scopes: [],
  findings: {},
  approvals: [],
  approvals_required: 1,
  expires_at: '2030-01-01T00:00:00.000Z',
}
const common = { question: words, context: fc.option(words, { nil: undefined }), agent: fc.record({ name: words }) }
const question = { ...common, kind: fc.constant('question'), dimension: fc.constant('information') }
const requests = fc
  .oneof(
    fc.record({
      ...common,
      kind: fc.constant('call'),
      dimension: fc.constant('authority'),
      action: fc.record({ tool: fc.constant('shell'), cwd: words, args: fc.record({ command: words }) }),
    }),
    fc.record({ ...question, options: fc.uniqueArray(words, { minLength: 1, maxLength: 12 }) }),
    fc.record({
      ...question,
      schema: fc.record({
        properties: fc.record({ a: fc.record({ type: fc.constant('string'), title: words, description: words }) }),
      }),
    }),
  )
  .map((fields) => ({ ...BASE, ...fields }))

test('whatever an agent writes stays text, inside Slack’s limits, and Allow is offered only beside the whole command', () => {
  let allowed = 0
  const check = (request) => {
    const card = cardOf(request)
    const content = cardContent(request, requestMessage('request.created', request))
    const modals = card.choices.flatMap((choice) =>
      choice.form ? formModal(request, card, choice, readInputs(choice.form)) : [],
    )
    expect([isDrawable(content.blocks, 50), ...modals.map(({ blocks }) => isDrawable(blocks, 100))]).not.toContain(
      false,
    )
    expect(content.text).not.toMatch(/[<>]/)
    for (const { type, text } of objectsIn([content.blocks, modals])) {
      if (type === 'mrkdwn') expect(text).toMatch(/^\*<https:\/\/beckon\.example\.com|^If nobody acts/)
      if (type === 'plain_text') expect(text).not.toMatch(/[<>\u202e]/)
    }
    if (!card.choices.some(({ does }) => does === 'approve')) return
    allowed++
    const boxes = objectsIn(content.blocks).filter(({ type }) => type === 'rich_text_preformatted')
    expect(boxes.map(({ elements }) => elements.map(({ text }) => text).join(''))).toEqual([
      revealHidden(request.action.args.command),
    ])
  }
  fc.assert(fc.property(requests, check), { seed: 1, numRuns: 150 })
  expect(allowed).toBeGreaterThan(5)
})
