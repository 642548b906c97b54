import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'

/** Labelled values: side by side, and stacked on a phone. */
export function Facts({ className, children }: { className?: string; children: ReactNode }): ReactElement {
  return <dl className={clsx('flex flex-col gap-2.5', className)}>{children}</dl>
}

export function Fact({ label, children }: { label: ReactNode; children: ReactNode }): ReactElement {
  return (
    <div className="grid grid-cols-1 gap-x-4 gap-y-0.5 sm:grid-cols-[8rem_minmax(0,1fr)]">
      <dt className="wrap-anywhere text-muted max-sm:text-xs">{label}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </div>
  )
}
