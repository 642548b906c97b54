/** A run of ordinary text, or one character that a reader could not otherwise see, with its `U+XXXX` label. */
export type TextPart = { text: string; hidden?: string }

// Controls, format and direction marks, blank glyphs, lone surrogates, and every space but the ordinary one.
const HIDDEN = String.raw`(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`
// Joiners and selectors inside an emoji are drawn as that emoji, so they hide nothing.
const EMOJI = String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?`
const EMOJI_OR_HIDDEN = new RegExp(`${EMOJI}(?:\\u200D${EMOJI}){0,3}|(${HIDDEN})`, 'gu')

function label(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
}

/** Splits text so that invisible and direction-changing characters stand alone. The parts join back to the input. */
export function splitHidden(text: string): TextPart[] {
  const parts: TextPart[] = []
  let start = 0
  for (const { 1: character, index } of text.matchAll(EMOJI_OR_HIDDEN)) {
    if (character === undefined) continue
    if (index > start) parts.push({ text: text.slice(start, index) })
    parts.push({ text: character, hidden: label(character) })
    start = index + character.length
  }
  if (start < text.length) parts.push({ text: text.slice(start) })
  return parts
}

/** The text with each such character spelt out, as in `rm ⟨U+202E⟩`. Safe to print to a terminal. */
export function revealHidden(text: string): string {
  return splitHidden(text)
    .map((part) => (part.hidden ? `⟨${part.hidden}⟩` : part.text))
    .join('')
}
