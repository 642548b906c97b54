import { clsx } from 'clsx'
import { LoaderCircle, type LucideIcon } from 'lucide-react'
import Link from 'next/link'
import type { ComponentProps, ReactElement } from 'react'
import { Kbd } from './kbd'

const VARIANTS = {
  primary: 'border-transparent bg-accent text-on-accent shadow-card hover:brightness-95',
  secondary: 'border-control/45 bg-raised text-ink shadow-card hover:bg-hover',
  ghost: 'border-transparent text-muted hover:bg-hover hover:text-ink',
  danger: 'border-transparent bg-danger-solid text-on-accent shadow-card hover:brightness-95',
  'danger-quiet': 'border-control/45 bg-raised text-danger shadow-card hover:bg-danger-soft',
}
const SIZES = {
  sm: 'min-h-7 min-w-7 gap-1.5 text-xs touch:min-h-11 touch:min-w-11',
  md: 'min-h-8 min-w-8 gap-2 text-sm touch:min-h-12 touch:min-w-12',
}
const PADDING = { sm: 'px-2', md: 'px-3' }

type Look = { variant?: keyof typeof VARIANTS; size?: keyof typeof SIZES; icon?: LucideIcon }
type ButtonProps = ComponentProps<'button'> & Look & { keys?: string; busy?: boolean }

/** The look of a button, for an element that is not one, such as a download link. */
export function buttonClass({ variant = 'secondary', size = 'md' }: Look = {}, padded: boolean = true): string {
  return clsx(
    'inline-flex max-w-full shrink-0 select-none items-center justify-center rounded-md border font-medium transition disabled:cursor-not-allowed disabled:opacity-50',
    VARIANTS[variant],
    SIZES[size],
    padded && PADDING[size],
  )
}

/**
 * A `busy` button ignores presses but stays enabled, because disabling it would drop the keyboard focus. One that can
 * be busy also ignores the second click of a double click, which was meant for whatever stood there at the first.
 */
export function Button(props: ButtonProps): ReactElement {
  const { variant, size, icon, keys, busy, className, children, onClick, ...rest } = props
  const Icon = busy ? LoaderCircle : icon
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={(event) => (busy || (busy === false && event.detail > 1) ? event.preventDefault() : onClick?.(event))}
      className={clsx(buttonClass({ variant, size }, children !== undefined), className)}
      {...rest}
    >
      {Icon && <Icon aria-hidden className={clsx('size-4 shrink-0', busy && 'animate-spin')} />}
      {children}
      {keys && (
        <span aria-hidden className="flex touch:hidden">
          <Kbd keys={keys} />
        </span>
      )}
    </button>
  )
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactElement {
  return <Button variant="ghost" size="sm" aria-label={label} title={label} {...rest} />
}

export function ButtonLink(props: ComponentProps<typeof Link> & Look): ReactElement {
  const { variant, size, icon: Icon, className, children, ...rest } = props
  return (
    <Link className={clsx(buttonClass({ variant, size }), className)} {...rest}>
      {Icon && <Icon aria-hidden className="size-4 shrink-0" />}
      {children}
    </Link>
  )
}
