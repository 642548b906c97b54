'use client'

import { CirclePause, CirclePlay, KeyRound } from 'lucide-react'
import type { ReactElement } from 'react'
import { useMe } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { Badge } from '@/components/ui'
import { type Agent, updateAgent } from '@/lib/contract/agents'

const STOPPED = {
  unconfirmed: 'Not confirmed',
  owner_deactivated: 'Owner deactivated',
  owner_auditor: 'Owner is an auditor',
}

/** Whether the viewer may loosen this agent and handle its key. The server checks again. */
export function useManages(agent: Agent): boolean {
  const me = useMe()
  return me.isAdmin || (me.canAct && me.id === agent.owner_id)
}

export function StateBadges({ agent }: { agent: Agent }): ReactElement {
  return (
    <>
      {agent.paused && (
        <Badge tone="danger" icon={CirclePause}>
          Paused
        </Badge>
      )}
      {agent.stopped && (
        <Badge tone="danger" icon={KeyRound}>
          {STOPPED[agent.stopped]}
        </Badge>
      )}
      {agent.key_hint === null && <Badge icon={KeyRound}>No key</Badge>}
    </>
  )
}

export function PauseButton({ agent, size }: { agent: Agent; size?: 'sm' }): ReactElement {
  const { isAdmin } = useMe()
  const mayResume = useManages(agent) && (isAdmin || !agent.admin_limits.paused)
  const blocked = agent.paused && !mayResume
  const label = agent.paused ? 'Resume' : 'Pause'
  return (
    <ActionButton
      size={size}
      icon={agent.paused ? CirclePlay : CirclePause}
      aria-label={`${label} ${agent.name}`}
      disabled={blocked}
      title={blocked ? `Only ${agent.admin_limits.paused ? '' : 'its owner or '}an admin can resume it.` : undefined}
      operation={updateAgent}
      input={{ params: { id: agent.id }, body: { paused: !agent.paused } }}
    >
      {label}
    </ActionButton>
  )
}
