'use client'

import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { showServerError, useAction } from '@/components/queries/api'
import { Dialog, DialogForm, Field, Input } from '@/components/ui'
import { createAgent } from '@/lib/contract/agents'
import { KeyDialog } from './key-dialog'
import { changedLevel, LevelFields, type LevelValues } from './level-fields'

export function NewAgentDialog({ onClose }: { onClose: () => void }): ReactElement {
  const form = useForm<LevelValues & { name: string }>({
    defaultValues: { name: '', level: 'semi_auto', max_level: 'auto', pinned: false },
  })
  const { errors, dirtyFields } = form.formState
  const create = useAction(createAgent, { onError: (error) => showServerError(form, error) })
  const save = form.handleSubmit((values) =>
    create.mutate({ body: { name: values.name, ...changedLevel(values, dirtyFields) } }),
  )
  if (create.data) return <KeyDialog agent={create.data} onClose={onClose} />
  return (
    <Dialog open wide title="New agent" onClose={onClose}>
      <DialogForm form={form} label="Create agent" busy={create.isPending} onSubmit={save}>
        <Field label="Name" error={errors.name?.message}>
          <Input autoComplete="off" placeholder="release-bot" {...form.register('name')} />
        </Field>
        <LevelFields />
      </DialogForm>
    </Dialog>
  )
}
