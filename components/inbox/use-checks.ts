'use client'

import { useRef, useState } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import type { BeckonRequest } from '@/lib/contract/requests'
import { useMe } from '@/lib/queries/api'
import type { Row } from './arrange'
import { isQueue } from './filters'
import type { Selection } from './use-selection'

export type Checks = {
  available: boolean
  selecting: boolean
  ids: ReadonlySet<string>
  /** The checked requests that are still in the list. One that a filter hides is never decided unseen. */
  requests: BeckonRequest[]
  /** With `extend`, every row from the last one toggled. */
  toggle: (id: string, extend: boolean) => void
  all: () => void
  setSelecting: (selecting: boolean) => void
}

const NONE: ReadonlySet<string> = new Set()

/** The rows checked for one decision on many. */
export function useChecks(rows: Row[], selection: Selection): Checks {
  const available = useMe().canAct && isQueue(selection.filters)
  const [checked, setChecked] = useState<ReadonlySet<string> | null>(null)
  const anchor = useRef('')
  const listed = rows.filter((row) => !row.gone).map((row) => row.request)
  const order = listed.map(({ id }) => id)
  const ids = checked ?? NONE
  const selecting = available && checked !== null

  function toggle(id: string, extend: boolean): void {
    const ends = [order.indexOf(anchor.current), order.indexOf(id)]
    const range = extend && !ends.includes(-1) ? order.slice(Math.min(...ends), Math.max(...ends) + 1) : [id]
    const next = ids.has(id) ? [...ids].filter((each) => !range.includes(each)) : [...ids, ...range]
    anchor.current = id
    setChecked(next.length > 0 ? new Set(next) : null)
  }
  const all = (): void => setChecked(new Set(order))
  const { id } = selection
  useCommands([
    {
      group: 'Inbox',
      label: 'Select this request',
      keys: ['X'],
      disabled: !available || !id,
      run: () => id && toggle(id, false),
    },
    { group: 'Inbox', label: 'Select all', keys: ['Shift+X'], disabled: !available, run: all },
    {
      group: 'Inbox',
      label: 'Clear the selection',
      keys: ['Escape'],
      priority: 2,
      disabled: !selecting,
      run: () => setChecked(null),
    },
  ])
  return {
    available,
    selecting,
    ids,
    requests: listed.filter((request) => ids.has(request.id)),
    toggle,
    all,
    setSelecting: (on) => setChecked(on ? NONE : null),
  }
}
