'use client'

import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'

import { Dialog, DialogSubmit, Field, Input, Switch } from '@/components/ui'
import { type Channel, updateChannel } from '@/lib/contract/channels'
import { showServerError, useAction } from '@/lib/queries/api'
import { EventsField, USUAL_EVENTS } from './events-field'

export function EditChannelDialog({ channel, onClose }: { channel: Channel; onClose: () => void }): ReactElement {
  const { id, name, events, enabled } = channel
  const form = useForm({ defaultValues: { name, events, enabled } })
  const { errors } = form.formState
  const update = useAction(updateChannel, { onSuccess: onClose, onError: (error) => showServerError(form, error) })
  return (
    <Dialog open wide title="Edit the channel" description="For another address, add a new channel." onClose={onClose}>
      <form
        noValidate
        className="flex flex-col gap-4"
        onSubmit={form.handleSubmit((body) => update.mutate({ params: { id }, body }))}
      >
        <Field label="Name" error={errors.name?.message}>
          <Input autoComplete="off" {...form.register('name')} />
        </Field>
        {!channel.personal && (
          <EventsField control={form.control} name="events" offered={[...new Set([...USUAL_EVENTS, ...events])]} />
        )}
        <Switch
          label="Send messages"
          hint="While this is off, nothing is kept for later."
          {...form.register('enabled')}
        />
        <DialogSubmit label="Save channel" busy={update.isPending} error={errors.root?.message} onCancel={onClose} />
      </form>
    </Dialog>
  )
}
