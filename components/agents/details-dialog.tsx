'use client'

import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { NamedOptions } from '@/components/shared/named-options'
import { Dialog, DialogSubmit, Field, Input, Select } from '@/components/ui'
import { type Agent, updateAgent } from '@/lib/contract/agents'
import { showServerError, useAction, useMe } from '@/lib/queries/api'
import { takesRequests, usePeople } from '@/lib/queries/team'

export function DetailsDialog({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactElement {
  const { isAdmin } = useMe()
  const people = usePeople({ enabled: isAdmin }).data ?? []
  const others = people.filter((person) => takesRequests(person) && person.id !== agent.owner_id)
  const form = useForm({ defaultValues: { name: agent.name, owner_id: agent.owner_id } })
  const { errors, dirtyFields } = form.formState
  const update = useAction(updateAgent, { onSuccess: onClose, onError: (error) => showServerError(form, error) })
  const save = form.handleSubmit(({ name, owner_id }) =>
    update.mutate({ params: { id: agent.id }, body: { name, ...(dirtyFields.owner_id && { owner_id }) } }),
  )
  return (
    <Dialog open title="Edit the agent" onClose={onClose}>
      <form noValidate className="flex flex-col gap-4" onSubmit={save}>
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
        <DialogSubmit label="Save" busy={update.isPending} error={errors.root?.message} onCancel={onClose} />
      </form>
    </Dialog>
  )
}
