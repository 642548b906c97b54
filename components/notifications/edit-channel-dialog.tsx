'use client'

import type { ReactElement } from 'react'
import { useAction } from '@/components/queries/api'
import { useEditForm } from '@/components/shared/edit-form'
import { Dialog, DialogForm, Field, Input, Switch } from '@/components/ui'
import { type Channel, updateChannel } from '@/lib/contract/channels'
import { labelEventType } from '@/lib/core/wording/event-words'
import { EventsField, USUAL_EVENTS } from './events-field'

export function EditChannelDialog({ channel, onClose }: { channel: Channel; onClose: () => void }): ReactElement {
  const { id, name, events, enabled } = channel
  const { form, expected, changes, submit, onError, conflict } = useEditForm({ name, events, enabled }, (saved) => ({
    Name: saved.name,
    'The list of events': saved.events.map(labelEventType),
    'Send messages': saved.enabled,
  }))
  const { errors } = form.formState
  const update = useAction(updateChannel, { onSuccess: onClose, onError })
  return (
    <Dialog open wide title="Edit the channel" description="For another address, add a new channel." onClose={onClose}>
      <DialogForm
        form={form}
        label="Save channel"
        busy={update.isPending}
        onSubmit={submit(() => update.mutate({ params: { id }, body: { ...changes, expected } }))}
      >
        <Field label="Name" error={errors.name?.message}>
          <Input autoComplete="off" {...form.register('name')} />
        </Field>
        {!channel.personal && (
          <EventsField
            control={form.control}
            name="events"
            offered={[...new Set([...USUAL_EVENTS, ...expected.events])]}
          />
        )}
        <Switch
          label="Send messages"
          hint="While this is off, nothing is kept for later."
          {...form.register('enabled')}
        />
        {conflict}
      </DialogForm>
    </Dialog>
  )
}
