'use client'

import type { ReactElement } from 'react'
import { useAction, useMe } from '@/components/queries/api'
import { takesRequests, usePeople } from '@/components/queries/team'
import { useEditForm } from '@/components/shared/edit-form'
import { Dialog, DialogForm, Field, Input, NamedOptions, Select } from '@/components/ui'
import { type Agent, updateAgent } from '@/lib/contract/agents'

export function DetailsDialog({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactElement {
  const { isAdmin } = useMe()
  const people = usePeople({ enabled: isAdmin }).data ?? []
  const others = people.filter((person) => takesRequests(person) && person.id !== agent.owner_id)
  const { form, expected, changes, submit, onError, conflict } = useEditForm(
    { name: agent.name, owner_id: agent.owner_id },
    ({ name, owner_id }) => ({
      Name: name,
      Owner: [agent.owner, ...people].find(({ id }) => id === owner_id)?.name ?? '',
    }),
  )
  const { errors } = form.formState
  const update = useAction(updateAgent, { onSuccess: onClose, onError })
  const save = submit(() => update.mutate({ params: { id: agent.id }, body: { ...changes, expected } }))
  return (
    <Dialog open title="Edit the agent" onClose={onClose}>
      <DialogForm form={form} label="Save" busy={update.isPending} onSubmit={save}>
        <Field label="Name" error={errors.name?.message}>
          <Input autoComplete="off" {...form.register('name')} />
        </Field>
        {isAdmin && (
          <Field
            label="Owner"
            hint="Its requests go to the owner first, and no level lets through more than the owner could grant."
            error={errors.owner_id?.message}
          >
            <Select {...form.register('owner_id')}>
              <NamedOptions of={[agent.owner, ...others]} />
            </Select>
          </Field>
        )}
        {conflict}
      </DialogForm>
    </Dialog>
  )
}
