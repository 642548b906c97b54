'use client'

import { type ReactElement, useEffect } from 'react'
import { useAction, useMe } from '@/components/queries/api'
import { announce, Fact, formatDateTime, formatDuration, toastError, useClock } from '@/components/ui'
import { extendRequest } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { CARD, describeSilence } from '@/lib/core/wording/card-words'

const SOON_MS = 10 * 60_000

export function useTimeLeft({ expires_at }: BeckonRequest): { left: string; soon: boolean; lastMinute: boolean } {
  const end = Date.parse(expires_at)
  return {
    left: useClock((now) => formatDuration(end - now)),
    soon: useClock((now) => end - now <= SOON_MS),
    lastMinute: useClock((now) => end - now <= 60_000),
  }
}

/** What happens if nobody acts, and when. */
export function Deadline({ request }: { request: BeckonRequest }): ReactElement {
  const { left, soon, lastMinute } = useTimeLeft(request)
  const [outcome, consequence] = describeSilence(request)
  const extend = useAction(extendRequest, { onError: toastError })
  // A deadline that the agent set is its own limit, and it may not wait past it.
  const extendable = useMe().canAct && request.timeout_ms === undefined
  useEffect(() => {
    if (lastMinute) announce(`${outcome} within a minute`)
  }, [lastMinute, outcome])
  return (
    <Fact label={CARD.silence}>
      <span className={soon || request.on_timeout === 'approve' ? 'font-medium text-warning' : undefined}>
        {outcome} in {left}
      </span>
      <span className="text-muted">
        {' · '}
        <time dateTime={request.expires_at} className="whitespace-nowrap">
          {formatDateTime(request.expires_at)}
        </time>
        {consequence && <span className="block">{consequence}</span>}
      </span>
      {soon && extendable && (
        <button
          type="button"
          onClick={() => extend.mutate({ params: { id: request.id } })}
          className="link block min-h-6 touch:min-h-11"
        >
          Give it another day
        </button>
      )}
    </Fact>
  )
}
