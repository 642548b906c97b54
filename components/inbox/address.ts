'use client'

import { usePathname, useSearchParams } from 'next/navigation'
import { useMemo, useSyncExternalStore } from 'react'
import { useMe } from '@/components/queries/api'
import { createListeners } from '@/components/ui/listeners'
import { type Filters, readFilters } from './filters'

const { subscribe, notify } = createListeners()

/** Changes the address without asking the server for a page, which is what makes moving between requests instant. */
export function goTo(href: string, how: 'push' | 'replace'): void {
  history[`${how}State`](null, '', href)
  notify()
}

/** The open request and the filters. */
export function useAddress(): { id: string | undefined; filters: Filters } {
  // These two draw again after a link or Back. They follow `goTo` only in a later transition, too late for fast keys.
  usePathname()
  useSearchParams()
  const path = useSyncExternalStore(subscribe, () => location.pathname)
  const search = useSyncExternalStore(subscribe, () => location.search)
  const { canAct } = useMe()
  const filters = useMemo(() => {
    const given = readFilters(Object.fromEntries(new URLSearchParams(search)))
    // Nothing is ever routed to an auditor.
    return canAct ? given : { ...given, view: 'all' as const }
  }, [search, canAct])
  return { id: /^\/requests\/([^/]+)/.exec(path)?.[1], filters }
}
