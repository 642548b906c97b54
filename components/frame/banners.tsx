'use client'

import { CirclePause, WifiOff } from 'lucide-react'
import { createContext, type ReactElement, use } from 'react'
import { RiseBanners } from '@/components/agents/rise-banners'
import { UnconfirmedBanner } from '@/components/people/unconfirmed'
import { useMe, useOperation } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { formatDateTime, Notice } from '@/components/ui'
import { getTeam, updateTeam } from '@/lib/contract/team'

const OFFLINE = new Error('Beckon cannot be reached, so nothing was sent. Decide again once the connection is back.')

/** The time of the last contact with the server once the connection is lost, else null. */
export const LostSinceContext = createContext<number | null>(null)

/** Why nothing can be decided, while the banner shows: what is on screen may be out of date. */
export function useOffline(): Error | undefined {
  return use(LostSinceContext) === null ? undefined : OFFLINE
}

export function Banners(): ReactElement {
  const lostSince = use(LostSinceContext)
  const { canAct, isAdmin } = useMe()
  const team = useOperation(getTeam, {}).data
  const mayResume = isAdmin || (canAct && !team?.paused_by_admin)
  const resume = (
    <ActionButton size="sm" operation={updateTeam} input={{ body: { paused: false } }}>
      Resume agents
    </ActionButton>
  )
  return (
    <div className="flex flex-col gap-2 border-b p-2 empty:hidden">
      {lostSince !== null && (
        <Notice role="alert" tone="warning" icon={WifiOff}>
          <strong className="font-medium">Connection lost.</strong> Last synced {formatDateTime(lostSince)}. Drafts are
          kept, and nothing is sent for you later. Reconnecting…
        </Notice>
      )}
      {team?.paused && (
        <Notice role="status" tone="danger" icon={CirclePause} action={mayResume && resume}>
          <strong className="font-medium">All agents are paused.</strong> Every call is denied until{' '}
          {team.paused_by_admin ? 'an admin resumes them' : 'they are resumed'}.
        </Notice>
      )}
      <UnconfirmedBanner />
      <RiseBanners />
    </div>
  )
}
