'use client'

import type { ReactElement } from 'react'
import { type FieldValues, type UseControllerProps, useController } from 'react-hook-form'
import { Checkbox, FieldGroup } from '@/components/ui'
import { defaultEvents } from '@/lib/contract/channels'
import type { EventType } from '@/lib/contract/events'
import { labelEventType } from '@/lib/core/wording/event-words'

export const USUAL_EVENTS: EventType[] = [
  ...defaultEvents('slack'),
  'request.settled',
  'grant.created',
  'grant.revoked',
  'agent.level_changed',
]

type Props<Values extends FieldValues> = UseControllerProps<Values> & { offered: EventType[] }

export function EventsField<Values extends FieldValues>({ offered, ...control }: Props<Values>): ReactElement {
  const { field, fieldState } = useController(control)
  const value: EventType[] = field.value
  return (
    <FieldGroup label="Events" error={fieldState.error?.message}>
      <div className="grid gap-x-4 sm:grid-cols-2">
        {offered.map((type) => (
          <Checkbox
            key={type}
            label={labelEventType(type)}
            checked={value.includes(type)}
            onChange={({ target }) =>
              field.onChange(target.checked ? [...value, type] : value.filter((each) => each !== type))
            }
          />
        ))}
      </div>
    </FieldGroup>
  )
}
