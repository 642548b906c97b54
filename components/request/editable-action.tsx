'use client'

import { Pencil, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { useCommands } from '@/components/frame/shortcuts'
import { clearDraft, SchemaForm } from '@/components/schema-form'
import { ActionView } from '@/components/shared/action-view'
import { Button } from '@/components/ui'
import type { Action, BeckonRequest } from '@/lib/contract/requests'
import { schemaFromValue } from '@/lib/core/forms/answer-schema'
import { focusForm, HEADING_ID } from './card-parts'
import type { Decision } from './use-decision'

type EditProps = {
  request: BeckonRequest
  action: Action
  decision: Decision
  onChange: (args: unknown) => void
  onSubmit: (args: unknown) => void
}

export function EditableAction({ request, action, decision, onChange, onSubmit }: EditProps): ReactElement {
  const { editing } = decision.draft
  function edit(): void {
    flushSync(() => decision.change({ editing: true, denying: false }))
    focusForm()
  }
  function discard(): void {
    clearDraft(request.id)
    decision.change({ editing: false })
    onChange(undefined)
    document.getElementById(HEADING_ID)?.focus()
  }
  useCommands([
    { group: 'Request', label: 'Edit the arguments', keys: ['E'], run: edit },
    { group: 'Request', label: 'Discard the edit', disabled: !editing, run: discard },
  ])
  const control = (
    <Button
      variant="ghost"
      size="sm"
      icon={editing ? Undo2 : Pencil}
      keys={editing ? undefined : 'E'}
      onClick={editing ? discard : edit}
    >
      {editing ? 'Discard the edit' : 'Edit'}
    </Button>
  )
  return (
    <>
      <ActionView action={action} controls={control} />
      {editing && (
        <SchemaForm
          {...decision.form}
          label="Arguments"
          prefix="/args"
          schema={action.input_schema ?? schemaFromValue(action.args)}
          initialValue={action.args}
          onValueChange={onChange}
          onSubmit={onSubmit}
        />
      )}
    </>
  )
}
