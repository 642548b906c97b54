'use client'

import { useEffect, useMemo, useRef, useState } from 'react'
import { usePreference } from '@/components/frame/preferences'
import { useList } from '@/components/queries/api'
import { announce } from '@/components/ui'
import { listRequests } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { arrange, groupBySession, type Row } from './arrange'
import { type Filters, inboxHref, toListInput } from './filters'

export type Rows = {
  list: ReturnType<typeof useList<typeof listRequests>>
  rows: Row[]
  grouped: boolean
  /** The pointer is over this row, or has left the list (null). */
  pointAt: (index: number | null) => void
}

function useArrivalAnnouncements(requests: BeckonRequest[] | undefined): void {
  const newest = useRef<string>(undefined)
  useEffect(() => {
    if (!requests) return
    const since = newest.current
    const arrivals = requests.filter((request) => request.created_at > (since ?? ''))
    newest.current = [since ?? '', ...arrivals.map((request) => request.created_at)].sort().at(-1)
    const [first, ...others] = arrivals.filter((request) => request.status === 'pending')
    if (since === undefined || !first) return
    announce(others.length > 0 ? `${others.length + 1} new requests` : `New request from ${first.agent.name}`)
  }, [requests])
}

/** The list for these filters, arranged so that live changes disturb neither the pointer nor the open request. */
export function useRows(filters: Filters, openId: string | undefined): Rows {
  const list = useList(listRequests, toListInput(filters), { keepPrevious: true })
  const [grouped] = usePreference('group-by-session')
  const [frozen, setFrozen] = useState(0)
  useArrivalAnnouncements(list.data)

  // Rows are held only against live changes. Other filters, or another grouping, start a new list.
  const source = `${inboxHref(filters)} ${grouped} ${list.isPlaceholderData}`
  const drawn = useRef({ source, rows: [] as Row[] })
  const rows = useMemo(() => {
    const requests = list.data ?? []
    const before = drawn.current.source === source ? drawn.current.rows : []
    return arrange(before, grouped ? groupBySession(requests) : requests, { frozen, openId })
  }, [list.data, source, grouped, frozen, openId])
  useEffect(() => {
    drawn.current = { source, rows }
  }, [source, rows])

  // The frozen part only grows until the pointer leaves, so moving it upwards does not set the rows below in motion.
  const pointAt = (index: number | null): void =>
    setFrozen((count) => (index === null ? 0 : Math.max(count, index + 1)))
  return { list, rows, grouped, pointAt }
}
