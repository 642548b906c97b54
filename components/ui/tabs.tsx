'use client'

import Link from 'next/link'
import { usePathname } from 'next/navigation'
import type { ReactElement, ReactNode } from 'react'

/** `current` defaults to whether `href` is the page's path; set it for tabs that differ by query. */
type Tab = { href: string; label: ReactNode; current?: boolean }

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactElement {
  const pathname = usePathname()
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5 border-b">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={(tab.current ?? tab.href === pathname) ? 'page' : undefined}
          className="-mb-px flex h-9 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted transition hover:text-ink aria-[current]:border-accent-ink aria-[current]:text-ink touch:h-11"
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  )
}
