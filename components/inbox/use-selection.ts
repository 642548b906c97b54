'use client'

import { usePathname, useSearchParams } from 'next/navigation'
import { useMemo, useState, useSyncExternalStore } from 'react'
import { useMe } from '@/components/queries/api'
import { createListeners } from '@/components/ui/listeners'
import { type Filters, inboxHref, readFilters } from './filters'

const { subscribe, notify } = createListeners()

/** Changes the address without asking the server for a page, which is what makes moving between requests instant. */
function goTo(href: string, how: 'push' | 'replace'): void {
  history[`${how}State`](null, '', href)
  notify()
}

/** The open request and the filters. */
function useAddress(): { id: string | undefined; filters: Filters } {
  // Called only to draw again after a link or Back. Their values lag behind `goTo`, too long for fast keys.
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

const TWO_PANES = '(width >= 48rem)'

function watchWidth(listener: () => void): () => void {
  const query = matchMedia(TWO_PANES)
  query.addEventListener('change', listener)
  return () => query.removeEventListener('change', listener)
}

export type Selection = {
  filters: Filters
  /** The marked row. */
  id: string | undefined
  /** Whether its card shows: always beside the list, and on a phone only once it is opened. */
  isOpen: boolean
  twoPanes: boolean
  /** True when the card came up without the person choosing it. */
  byItself: boolean
  /** Marks a row while the address names none. */
  mark: (id: string) => void
  open: (id: string | undefined, options?: { byItself: boolean }) => void
  setFilters: (filters: Filters) => void
}

export function useSelection(): Selection {
  const { id: addressed, filters } = useAddress()
  const twoPanes = useSyncExternalStore(watchWidth, () => matchMedia(TWO_PANES).matches)
  const [marked, setMarked] = useState<{ id: string; list: string }>()
  const [advancedTo, setAdvancedTo] = useState<string>()
  const list = inboxHref(filters)
  const id = addressed ?? (marked?.list === list ? marked.id : undefined)
  return {
    filters,
    id,
    twoPanes,
    isOpen: id !== undefined && (twoPanes || addressed !== undefined),
    byItself: addressed === undefined || advancedTo === addressed,
    mark: (next) => setMarked({ id: next, list }),
    open: (next, options) => {
      setMarked(undefined)
      setAdvancedTo(options?.byItself ? next : undefined)
      // One step of history from the list to a card, and none between cards: Back always leads to the list.
      goTo(inboxHref(filters, next), addressed || !next ? 'replace' : 'push')
    },
    setFilters: (next) => goTo(inboxHref(next), 'replace'),
  }
}
