import type { ReactElement } from 'react'

export function Logo({ className = 'size-6' }: { className?: string }): ReactElement {
  return (
    <svg aria-hidden viewBox="0 0 32 32" className={`shrink-0 ${className}`}>
      <use href="/icon.svg#mark" />
    </svg>
  )
}
