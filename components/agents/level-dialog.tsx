'use client'

import type { ReactElement } from 'react'
import { FormProvider, useForm } from 'react-hook-form'

import { Dialog, DialogSubmit } from '@/components/ui'
import { type Agent, updateAgent } from '@/lib/contract/agents'
import { showServerError, useAction } from '@/lib/queries/api'
import { changedLevel, LevelFields, type LevelValues } from './level-fields'
import { useManages } from './state'

export function LevelDialog({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactElement {
  const manages = useManages(agent)
  const form = useForm<LevelValues>({
    defaultValues: { level: agent.level, max_level: agent.max_level, pinned: agent.pinned },
  })
  const { errors, dirtyFields } = form.formState
  const update = useAction(updateAgent, { onSuccess: onClose, onError: (error) => showServerError(form, error) })

  const save = (values: LevelValues): void =>
    update.mutate({ params: { id: agent.id }, body: changedLevel(values, dirtyFields) })
  return (
    <Dialog
      open
      wide
      title="Set the level"
      description={manages ? undefined : 'You can tighten this agent. Loosening it needs its owner or an admin.'}
      onClose={onClose}
    >
      <FormProvider {...form}>
        <form noValidate className="flex flex-col gap-4" onSubmit={form.handleSubmit(save)}>
          <LevelFields />
          <DialogSubmit label="Save level" busy={update.isPending} error={errors.root?.message} onCancel={onClose} />
        </form>
      </FormProvider>
    </Dialog>
  )
}
