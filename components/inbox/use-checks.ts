'use client'

import { useEffect } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import { useMe } from '@/components/queries/api'
import { tellAim, useAim } from '@/components/request/use-aim'
import type { BeckonRequest } from '@/lib/contract/requests'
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

const check = (ids: string[] | null): void => tellAim({ type: 'check', ids })

/** The rows checked for one decision on many. */
export function useChecks(rows: Row[], selection: Selection): Checks {
  const available = useMe().canAct && isQueue(selection.filters)
  const checked = useAim((aim) => aim.checked)
  const listed = rows.filter((row) => !row.gone).map((row) => row.request)
  const order = listed.map(({ id }) => id)
  const ids = checked ?? NONE
  const selecting = available && checked !== null

  const toggle = (id: string, extend: boolean): void => tellAim({ type: 'toggle', id, extend, order })
  const all = (): void => check(order)
  useEffect(() => {
    if (!available) check(null)
  }, [available])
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
      // After leaving a field, and before going back.
      priority: -1,
      disabled: !selecting,
      run: () => check(null),
    },
  ])
  return {
    available,
    selecting,
    ids,
    requests: listed.filter((request) => ids.has(request.id)),
    toggle,
    all,
    setSelecting: (on) => check(on ? [] : null),
  }
}
