'use client'

import { clsx } from 'clsx'
import { type ReactElement, useState } from 'react'
import { RevealedText } from '@/components/ui'
import { plural } from '@/lib/core/wording/grammar'

const FOLD_LINES = 12
const FOLD_CHARACTERS = 1200

function diffColour(line: string): string | undefined {
  if (line.startsWith('+')) return 'bg-success-soft text-success'
  if (line.startsWith('-')) return 'bg-danger-soft text-danger'
  return line.startsWith('@@') ? 'text-muted' : undefined
}

function DiffLines({ text }: { text: string }): ReactElement[] {
  let offset = 0
  return text.split('\n').map((line) => {
    offset += line.length + 1
    return (
      <span key={offset} className={clsx('-mx-3 block min-h-4.5 px-3', diffColour(line))}>
        <RevealedText text={line} />
      </span>
    )
  })
}

type Props = {
  text: string
  diff?: boolean
  /** For a person's words: the page's font, and their script's direction. Code is drawn in the order that it runs. */
  prose?: boolean
}

/** Exact text, wrapped and never reformatted. What is folded away is counted, so nothing is approved unawares. */
export function FoldedText({ text, diff, prose }: Props): ReactElement {
  const [unfolded, setUnfolded] = useState(false)
  const lines = text.replace(/\n$/, '').split('\n')
  const head = lines.slice(0, FOLD_LINES).join('\n')
  const hidden =
    head.length > FOLD_CHARACTERS
      ? plural(text.length - FOLD_CHARACTERS, 'hidden character')
      : lines.length > FOLD_LINES && plural(lines.length - FOLD_LINES, 'hidden line')
  const shown = hidden && !unfolded ? head.slice(0, FOLD_CHARACTERS) : lines.join('\n')
  return (
    <div className="min-w-0">
      <pre
        className={clsx(
          'wrap-anywhere whitespace-pre-wrap px-3 py-2 [tab-size:4]',
          prose ? 'font-sans' : 'font-mono text-code/4.5 [unicode-bidi:bidi-override]',
        )}
      >
        {diff ? <DiffLines text={shown} /> : <RevealedText text={shown} />}
      </pre>
      {hidden && (
        <button
          type="button"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
          className="flex h-7 w-full items-center border-t px-3 font-medium text-accent-ink text-xs -outline-offset-2 hover:bg-hover touch:h-11"
        >
          {unfolded ? 'Fold' : `Show ${hidden}`}
        </button>
      )}
    </div>
  )
}
