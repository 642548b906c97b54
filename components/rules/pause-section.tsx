'use client'

import type { ReactElement } from 'react'
import { useAction, useMe, useOperation } from '@/components/queries/api'
import { Button, Card, Section, toastError } from '@/components/ui'
import { getTeam, updateTeam } from '@/lib/contract/team'

export function PauseSection(): ReactElement | null {
  const { canAct, isAdmin } = useMe()
  const team = useOperation(getTeam, {}).data
  const update = useAction(updateTeam, { onError: toastError })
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
          <Button
            variant={team.paused ? 'secondary' : 'danger-quiet'}
            busy={update.isPending}
            onClick={() => update.mutate({ body: { paused: !team.paused } })}
          >
            {team.paused ? 'Resume all agents' : 'Pause all agents'}
          </Button>
        )}
      </Card>
    </Section>
  )
}
