'use client'

import type { ReactElement } from 'react'
import { useAction } from '@/components/queries/api'
import { useEditForm, type Words } from '@/components/shared/edit-form'
import { Dialog, DialogForm } from '@/components/ui'
import { type Agent, updateAgent } from '@/lib/contract/agents'
import { LEVEL_LABELS } from '@/lib/core/wording/level-words'
import { changedLevel, LevelFields, type LevelValues } from './level-fields'
import { useManages } from './state'

const describe = ({ level, max_level, pinned }: LevelValues): Words => ({
  Level: LEVEL_LABELS[level],
  Cap: LEVEL_LABELS[max_level],
  Pinned: pinned,
})

export function LevelDialog({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactElement {
  const manages = useManages(agent)
  const { level, max_level, pinned } = agent
  const { form, expected, changes, submit, onError, conflict } = useEditForm({ level, max_level, pinned }, describe)
  const update = useAction(updateAgent, { onSuccess: onClose, onError })

  const save = (values: LevelValues): void =>
    update.mutate({ params: { id: agent.id }, body: { ...changedLevel(values, changes), expected } })
  return (
    <Dialog
      open
      wide
      title="Set the level"
      description={manages ? undefined : 'You can tighten this agent. Loosening it needs its owner or an admin.'}
      onClose={onClose}
    >
      <DialogForm form={form} label="Save level" busy={update.isPending} onSubmit={submit(save)}>
        <LevelFields />
        {conflict}
      </DialogForm>
    </Dialog>
  )
}
