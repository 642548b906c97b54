import { revealHidden, splitHidden } from '../../core/wording/reveal.ts'

/** Text as a prompt may show it for editing, and the way back: each spelt-out character that is left in place returns. */
export function editable(text: string): { shown: string; restore: (typed: string) => string } {
  const shown = revealHidden(text)
  const hidden = new Map(
    splitHidden(text).flatMap((part) => (part.hidden ? [[revealHidden(part.text), part.text]] : [])),
  )
  const restore = (typed: string): string =>
    typed === shown ? text : typed.replace(/⟨U\+[0-9A-F]+⟩/g, (label) => hidden.get(label) ?? label)
  return { shown, restore }
}
