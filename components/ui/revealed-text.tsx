import type { ReactNode } from 'react'
import { splitHidden } from '@/lib/core/wording/reveal'

/** Text from an agent, with each invisible or direction-changing character drawn as its code. */
export function RevealedText({ text }: { text: string }): ReactNode {
  let offset = 0
  return splitHidden(text).map((part) => {
    offset += part.text.length
    if (!part.hidden) return part.text
    return (
      <mark
        key={offset}
        title="A character that is normally invisible"
        className="mx-px rounded-sm border border-warning bg-warning-soft px-0.5 font-mono font-normal text-[11px] text-warning"
      >
        {part.hidden}
      </mark>
    )
  })
}
