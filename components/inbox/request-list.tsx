'use client'

import { type ReactElement, useCallback, useEffect, useLayoutEffect, useRef } from 'react'
import { usePreference } from '@/components/frame/preferences'
import { LoadMore, RevealedText } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { sessionOf } from '@/lib/core/wording/session-words'
import { sessionKey } from './arrange'
import { inboxHref } from './filters'
import { RequestRow, rowId } from './request-row'
import type { Checks } from './use-checks'
import type { Rows } from './use-rows'
import type { Selection } from './use-selection'

const READ_AHEAD_ROWS = 10

/** A function that keeps its identity, so that moving the selection draws two rows again and not all of them. */
function useStable<Args extends unknown[]>(callback: (...args: Args) => void): (...args: Args) => void {
  const latest = useRef(callback)
  useLayoutEffect(() => {
    latest.current = callback
  })
  return useCallback((...args: Args) => latest.current(...args), [])
}

function SessionHeading({ request }: { request: BeckonRequest }): ReactElement {
  return (
    <h2 className="truncate px-2.5 pt-3 pb-1 text-muted text-xs">
      <span className="font-medium text-ink">
        <RevealedText text={sessionOf(request) ?? 'No session'} />
      </span>{' '}
      · <RevealedText text={request.agent.name} />
    </h2>
  )
}

type Props = Rows & { selection: Selection; checks: Checks; onOpen: (id: string) => void }

export function RequestList({ list, rows, grouped, pointAt, selection, checks, onOpen }: Props): ReactElement {
  const [compact] = usePreference('compact-rows')
  const open = useStable(onOpen)
  const check = useStable(checks.toggle)
  const { id, filters } = selection
  const at = rows.findIndex(({ request }) => request.id === id)

  useEffect(() => {
    if (id) document.getElementById(rowId(id))?.scrollIntoView({ block: 'nearest' })
  }, [id])

  const nearEnd = at >= rows.length - READ_AHEAD_ROWS && list.hasNextPage && !list.isFetching && !list.isError
  useEffect(() => {
    if (nearEnd) list.fetchNextPage()
  }, [nearEnd, list.fetchNextPage])

  return (
    <div onPointerLeave={() => pointAt(null)} className="flex flex-col gap-2 p-1.5">
      <ul aria-label="Requests">
        {rows.map(({ request, gone }, index) => {
          const above = rows[index - 1]?.request
          return (
            <li
              key={request.id}
              onPointerOver={() => pointAt(index)}
              className="[contain-intrinsic-block-size:auto_3.5rem] [content-visibility:auto]"
            >
              {grouped && (!above || sessionKey(above) !== sessionKey(request)) && <SessionHeading request={request} />}
              <RequestRow
                request={request}
                gone={gone}
                href={inboxHref(filters, request.id)}
                current={index === at}
                tabStop={index === Math.max(at, 0)}
                compact={compact}
                checked={checks.available ? checks.ids.has(request.id) : undefined}
                selecting={checks.selecting}
                onOpen={open}
                onCheck={check}
              />
            </li>
          )
        })}
      </ul>
      <LoadMore query={list} />
    </div>
  )
}
