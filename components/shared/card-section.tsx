import type { ReactElement, ReactNode } from 'react'

export function CardSection({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="min-w-0 space-y-2 pt-1">
      <h3 className="font-medium text-muted text-xs">{title}</h3>
      {children}
    </section>
  )
}
