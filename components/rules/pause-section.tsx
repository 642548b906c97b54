'use client'

import type { ReactElement } from 'react'
import { useMe, useOperation } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { Card, Section } from '@/components/ui'
import { getTeam, updateTeam } from '@/lib/contract/team'

export function PauseSection(): ReactElement | null {
  const { canAct, isAdmin } = useMe()
  const team = useOperation(getTeam, {}).data
  if (!team || !canAct) return null
  return (
    <Section title="Pause">
      <Card className="flex flex-wrap items-center gap-3">
        <p className="flex-1 basis-56 text-muted">
          While agents are paused, every call is denied. Any member can pause them.
        </p>
        {team.paused_by_admin && !isAdmin ? (
          <p>An admin paused them, so only an admin can resume them.</p>
        ) : (
          <ActionButton
            variant={team.paused ? 'secondary' : 'danger-quiet'}
            operation={updateTeam}
            input={{ body: { paused: !team.paused } }}
          >
            {team.paused ? 'Resume all agents' : 'Pause all agents'}
          </ActionButton>
        )}
      </Card>
    </Section>
  )
}
