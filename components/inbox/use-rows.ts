'use client'

import { useEffect, useMemo, useRef, useState } from 'react'
import { usePreference } from '@/components/frame/preferences'
import { useList } from '@/components/queries/api'
import { announce } from '@/components/ui'
import { listRequests } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { arrange, groupBySession, type Row, withTop } from './arrange'
import { type Filters, inboxHref, PAGE_ROWS, toListInput } from './filters'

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
  const input = toListInput(filters)
  const list = useList(listRequests, input, { keepPrevious: true })
  // A long list is slow to read again, and what arrives belongs near its top.
  const isLong = !list.isPlaceholderData && (list.data?.length ?? 0) > PAGE_ROWS
  const top = useList(listRequests, input, { copy: 'top', enabled: isLong })
  const fresh = isLong && top.isFetchedAfterMount && !top.isError ? top.data : undefined
  const requests = useMemo(() => (list.data && fresh ? withTop(fresh, list.data) : list.data), [fresh, list.data])
  const [grouped] = usePreference('group-by-session')
  const [frozen, setFrozen] = useState(0)
  useArrivalAnnouncements(requests)

  // Rows are held only against live changes. Other filters, or another grouping, start a new list.
  const source = `${inboxHref(filters)} ${grouped} ${list.isPlaceholderData}`
  const drawn = useRef({ source, rows: [] as Row[] })
  const rows = useMemo(() => {
    const listed = requests ?? []
    const before = drawn.current.source === source ? drawn.current.rows : []
    return arrange(before, grouped ? groupBySession(listed) : listed, { frozen, openId })
  }, [requests, source, grouped, frozen, openId])
  useEffect(() => {
    drawn.current = { source, rows }
  }, [source, rows])

  // The frozen part only grows until the pointer leaves, so moving it upwards does not set the rows below in motion.
  const pointAt = (index: number | null): void =>
    setFrozen((count) => (index === null ? 0 : Math.max(count, index + 1)))
  return { list, rows, grouped, pointAt }
}
