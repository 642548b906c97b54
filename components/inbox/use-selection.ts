'use client'

import { useState, useSyncExternalStore } from 'react'
import { goTo, useAddress } from './address'
import { type Filters, inboxHref } from './filters'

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
