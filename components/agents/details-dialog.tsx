'use client'

import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'

import { Dialog, DialogSubmit, Field, Input, Select } from '@/components/ui'
import { type Agent, updateAgent } from '@/lib/contract/agents'
import { listPeople } from '@/lib/contract/people'
import { showServerError, useAction, useMe, useOperation } from '@/lib/queries/api'

export function DetailsDialog({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactElement {
  const { isAdmin } = useMe()
  const people = useOperation(listPeople, { query: { limit: 1000 } }, { enabled: isAdmin }).data?.items ?? []
  const others = people.filter(({ id, active, role }) => active && role !== 'auditor' && id !== agent.owner_id)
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
              {[agent.owner, ...others].map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
        <DialogSubmit label="Save" busy={update.isPending} error={errors.root?.message} onCancel={onClose} />
      </form>
    </Dialog>
  )
}
