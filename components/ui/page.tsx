import { clsx } from 'clsx'
import { ChevronLeft } from 'lucide-react'
import Link from 'next/link'
import type { ComponentProps, ReactElement, ReactNode } from 'react'

type Heading = { title: ReactNode; description?: ReactNode; actions?: ReactNode }
type SectionProps = Heading & { children: ReactNode }
type PageHeaderProps = Heading & { back?: { href: string; label: string } }

/** The column of a page. The frame supplies `<main>` and the scrolling. */
export function Page({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactElement {
  return (
    <div
      className={clsx(
        'mx-auto flex w-full flex-col gap-6 px-4 py-6 md:p-8 print:max-w-none print:p-0',
        narrow ? 'max-w-3xl' : 'max-w-6xl',
      )}
    >
      {children}
    </div>
  )
}

function HeadingRow({ description, actions, children }: Omit<SectionProps, 'title'>): ReactElement {
  return (
    <div className="flex break-after-avoid flex-wrap items-start justify-between gap-3">
      <div className="min-w-0 flex-1 basis-56 space-y-1">
        {children}
        {description && <div className="max-w-2xl text-muted">{description}</div>}
      </div>
      {actions && <div className="flex max-w-full flex-wrap items-center gap-2 print:hidden">{actions}</div>}
    </div>
  )
}

export function PageHeader({ title, back, ...rest }: PageHeaderProps): ReactElement {
  return (
    <div>
      {back && (
        <Link
          href={back.href}
          className="mb-2 -ml-1 inline-flex min-h-6 items-center text-muted hover:text-ink touch:min-h-11 print:hidden"
        >
          <ChevronLeft aria-hidden className="size-4" />
          {back.label}
        </Link>
      )}
      <HeadingRow {...rest}>
        <h1 className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</h1>
      </HeadingRow>
    </div>
  )
}

export function Section({ title, children, ...rest }: SectionProps): ReactElement {
  return (
    <section className="flex min-w-0 flex-col gap-3">
      <HeadingRow {...rest}>
        <h2 className="font-semibold">{title}</h2>
      </HeadingRow>
      {children}
    </section>
  )
}

/** `flush` drops the padding, for rows that run from edge to edge. */
export function Card({ flush, className, ...rest }: ComponentProps<'div'> & { flush?: boolean }): ReactElement {
  return (
    <div className={clsx('min-w-0 rounded-lg border bg-surface shadow-card', !flush && 'p-4', className)} {...rest} />
  )
}
