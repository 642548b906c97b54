'use client'

import { clsx } from 'clsx'
import { CircleUser, Keyboard, type LucideIcon, Search } from 'lucide-react'
import Link from 'next/link'
import { usePathname } from 'next/navigation'
import type { ReactElement, ReactNode } from 'react'
import { useMe } from '@/components/queries/api'
import { Kbd } from '@/components/ui'
import { INBOX, PLACE_GROUPS, placeOf, SESSIONS } from './places'

export type Overlay = 'palette' | 'shortcuts' | 'account' | 'menu'

// Between 768 and 1200 px the sidebar is a rail of icons, and its words are left to screen readers and tooltips.
const WORDS = 'md:max-wide:sr-only'
const ITEM =
  'relative flex h-8 w-full shrink-0 items-center gap-2.5 rounded-md px-2 text-left font-medium text-muted transition hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink touch:h-11 md:max-wide:justify-center'

type ItemProps = { icon: LucideIcon; label: string; keys?: string; onClick: () => void }

function NavButton({ icon: Icon, label, keys, onClick }: ItemProps): ReactElement {
  return (
    <button type="button" title={label} onClick={onClick} className={ITEM}>
      <Icon aria-hidden className="size-4 shrink-0" />
      <span className={clsx('flex-1 truncate', WORDS)}>{label}</span>
      {keys && (
        <span aria-hidden className="hidden wide:flex">
          <Kbd keys={keys} />
        </span>
      )}
    </button>
  )
}

export function Count({ value, className }: { value: number; className?: string }): ReactNode {
  if (value === 0) return null
  return (
    <span
      className={clsx(
        'min-w-4.5 rounded-full bg-accent px-1 text-center font-semibold text-[11px]/4.5 text-on-accent tabular-nums',
        className,
      )}
    >
      {value > 99 ? '99+' : value}
      <span className="sr-only"> waiting</span>
    </span>
  )
}

/** On a phone the two places of the day are one tap away, and the rest is in the menu. */
export function TopLinks({ waiting }: { waiting: number }): ReactElement {
  const current = placeOf(usePathname())
  return (
    <nav aria-label="Daily" className="flex flex-1 gap-1">
      {[SESSIONS, INBOX].map((place) => (
        <Link
          key={place.href}
          href={place.href}
          prefetch={false}
          aria-current={place === current ? 'page' : undefined}
          className="group flex h-12 items-center"
        >
          <span className="flex h-8 items-center gap-1.5 rounded-md px-2.5 font-medium text-muted group-aria-[current]:bg-hover group-aria-[current]:text-ink">
            {place.label}
            {place === INBOX && <Count value={waiting} />}
          </span>
        </Link>
      ))}
    </nav>
  )
}

type Props = { waiting: number; open: (overlay: Overlay | null) => void }

export function Navigation({ waiting, open }: Props): ReactElement {
  const me = useMe()
  const current = placeOf(usePathname())
  return (
    <nav aria-label="Main" className="flex flex-1 flex-col gap-0.5">
      {PLACE_GROUPS.map(({ heading, places }) => (
        <div key={heading ?? ''} className={clsx('flex flex-col gap-0.5', heading && 'mt-4')}>
          {heading && <p className={clsx('px-2 pb-1 text-muted text-xs', WORDS)}>{heading}</p>}
          {places.map((place) => (
            <Link
              key={place.href}
              href={place.href}
              prefetch={false}
              title={place.label}
              aria-current={place === current ? 'page' : undefined}
              onClick={() => open(null)}
              className={ITEM}
            >
              <place.icon aria-hidden className="size-4 shrink-0" />
              <span className={clsx('flex-1', WORDS)}>{place.label}</span>
              {place === INBOX && <Count value={waiting} className="-top-1 -right-1 md:max-wide:absolute" />}
            </Link>
          ))}
        </div>
      ))}
      <div className="mt-auto flex flex-col gap-0.5 pt-4">
        <NavButton icon={Search} label="Commands" keys="Mod+K" onClick={() => open('palette')} />
        <div className="touch:hidden">
          <NavButton icon={Keyboard} label="Shortcuts" keys="?" onClick={() => open('shortcuts')} />
        </div>
        <NavButton icon={CircleUser} label={me.name} onClick={() => open('account')} />
      </div>
    </nav>
  )
}
