import { clsx } from 'clsx'
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { TONES, type Tone } from './badge'

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert }

type NoticeProps = {
  tone?: Tone
  icon?: LucideIcon
  title?: ReactNode
  action?: ReactNode
  role?: 'alert' | 'status'
  className?: string
  children?: ReactNode
}

export function Notice({
  tone = 'neutral',
  icon,
  title,
  action,
  role,
  className,
  children,
}: NoticeProps): ReactElement {
  const Icon = icon ?? ICONS[tone]
  return (
    <div
      role={role}
      className={clsx('flex flex-wrap items-center gap-3 rounded-lg px-3 py-2.5', TONES[tone], className)}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
        <div className="min-w-0 flex-1 space-y-1">
          {title && <p className="font-medium">{title}</p>}
          {children && <div className="text-ink">{children}</div>}
        </div>
      </div>
      {action}
    </div>
  )
}
