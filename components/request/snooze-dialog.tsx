'use client'

import type { ReactElement } from 'react'
import { useAction } from '@/components/queries/api'
import { Button, Dialog, FieldError, formatDateTime } from '@/components/ui'
import { snoozeRequest } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { snoozeChoices } from './snooze'

export type MoveProps = {
  request: BeckonRequest
  onClose: () => void
  onMoved: (request: BeckonRequest, message: string) => void
}

export function SnoozeDialog({ request, onClose, onMoved }: MoveProps): ReactElement {
  const { mutate, error } = useAction(snoozeRequest, {
    onSuccess: (moved) => {
      const until = moved.viewer?.snoozed_until
      onMoved(moved, until ? `Snoozed until ${formatDateTime(until)}` : 'Back in your inbox')
    },
  })
  const snooze = (until: Date | null): void =>
    mutate({ params: { id: request.id }, body: { until: until?.toISOString() ?? null } })
  const choices = snoozeChoices(new Date(), new Date(request.expires_at))
  return (
    <Dialog
      open
      onClose={onClose}
      title="Snooze"
      description={`The agent goes on waiting until ${formatDateTime(request.expires_at)}.`}
    >
      <div className="flex flex-col gap-2">
        {request.viewer?.snoozed_until && <Button onClick={() => snooze(null)}>Bring it back now</Button>}
        {choices.map(({ label, until }) => (
          <Button key={label} onClick={() => snooze(until)} className="justify-start!">
            {label}
          </Button>
        ))}

        <FieldError>{error?.message}</FieldError>
      </div>
    </Dialog>
  )
}
