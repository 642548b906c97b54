import type { KnownBlock, RichTextText } from '@slack/web-api'
import { stringifyJson } from '../../../contract/json.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { shorten } from '../../../core/wording/clip.ts'
import { revealHidden } from '../../../core/wording/reveal.ts'

// Slack takes 50 blocks and about 13,000 characters in a message. The rest is for the title and the buttons.
const MAX_BLOCKS = 40
const MAX_TOTAL = 8000
const MAX_LABEL = 200
/** No more than 3,000 UTF-16 units in one element. */
const PIECE = /.{1,1500}/gsu

const TOO_LONG = 'It is too long to show whole here.'
export const MASKED = 'It holds what looks like a credential, which is not sent to Slack.'

/** Outside a box, a line break would let an agent's path or name start a line that looks like Beckon's. */
const oneLine = (text: string): string => text.replaceAll('\n', '⟨U+000A⟩')

/**
 * Draws anyone's text, and knows whether all of it was drawn. It uses rich text, whose `text` elements Slack does not
 * parse: a command needs no escaping there, and can hold no mention, link or markup.
 */
export class Sheet {
  readonly blocks: KnownBlock[] = []
  /** Why what is drawn is not the whole, if it is not. */
  gap: string | undefined
  #room = MAX_TOTAL

  /** The value with its credentials masked. */
  masked<T>(value: T): T {
    const masked = maskSecrets(value)
    if (stringifyJson(masked) !== stringifyJson(value)) this.gap ??= MASKED
    return masked
  }

  /** Beckon's own statement: "Stakes: High risk." */
  fact(label: string, text: string | false | null | undefined): void {
    if (!text || this.#isFull()) return
    const elements = [...this.#label(`${label}: `), ...this.#text(oneLine(text))]
    this.blocks.push({ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] })
  }

  /** An agent's text, in a box so that its lines cannot pass for Beckon's. */
  box(type: 'rich_text_quote' | 'rich_text_preformatted', label: string | undefined, text: string | undefined): void {
    if (text === undefined || this.#isFull()) return
    const heading = label ? [{ type: 'rich_text_section' as const, elements: this.#label(label) }] : []
    this.blocks.push({ type: 'rich_text', elements: [...heading, { type, elements: this.#text(text) }] })
  }

  #isFull(): boolean {
    const full = this.blocks.length >= MAX_BLOCKS || this.#room <= 0
    if (full) this.gap ??= TOO_LONG
    return full
  }

  #label(label: string): RichTextText[] {
    return this.#text(oneLine(label), MAX_LABEL).map((element) => ({ ...element, style: { bold: true } }))
  }

  #text(given: string, max: number = MAX_TOTAL): RichTextText[] {
    // Cut after masking, since half a credential is not recognised.
    const whole = revealHidden(this.masked(given).slice(0, max + 2))
    const text = shorten(whole, Math.max(1, Math.min(max, this.#room)))
    if (text !== whole) this.gap ??= TOO_LONG
    this.#room -= text.length
    // Slack refuses an empty element.
    return (text.match(PIECE) ?? [' ']).map((piece) => ({ type: 'text', text: piece }))
  }
}
