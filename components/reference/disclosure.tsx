'use client'

import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'

type Props = { summary: ReactNode; className?: string; children: () => ReactNode }

/** Draws its content only while open: all the fields of every operation would be tens of thousands of elements. */
export function Disclosure({ summary, className, children }: Props): ReactElement {
  const [open, setOpen] = useState(false)
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className={clsx('flex cursor-pointer list-none items-start gap-2 -outline-offset-2', className)}>
        <ChevronRight aria-hidden className={clsx('mt-0.5 size-4 shrink-0 text-muted', open && 'rotate-90')} />
        {summary}
      </summary>
      {open && children()}
    </details>
  )
}
