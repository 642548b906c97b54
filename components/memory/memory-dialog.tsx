'use client'

import type { ReactElement } from 'react'
import { useAction } from '@/components/queries/api'
import { useEditForm } from '@/components/shared/edit-form'
import { Checkbox, Dialog, DialogForm, Field, formatDateTime, Input, Options, Select, Textarea } from '@/components/ui'
import { DAY_SECONDS } from '@/lib/contract/common'
import { createMemory, type Memory, updateMemory } from '@/lib/contract/memory'
import { checkValue, describe, editedOf, KIND_LABELS, toBody, toValues } from './values'

const EXPIRIES = [
  [1, 'In a day'],
  [7, 'In 7 days'],
  [30, 'In 30 days'],
  [90, 'In 90 days'],
  [365, 'In a year'],
] as const

/** Edits `memory`, or adds one. */
export function MemoryDialog({ memory, onClose }: { memory?: Memory; onClose: () => void }): ReactElement {
  const { form, expected, submit, onError, conflict } = useEditForm(editedOf(memory), describe, toValues)
  const { errors } = form.formState
  const handlers = { onSuccess: onClose, onError }
  const create = useAction(createMemory, handlers)
  const update = useAction(updateMemory, handlers)
  const save = submit((values) =>
    memory
      ? update.mutate({ params: { id: memory.id }, body: { ...toBody(values), expected } })
      : create.mutate({ body: toBody(values) }),
  )
  return (
    <Dialog
      open
      wide
      title={memory ? 'Edit a kept answer' : 'Add to memory'}
      description="Every agent can read this, so keep secrets out of it. It never grants anything."
      onClose={onClose}
    >
      <DialogForm
        form={form}
        label="Save"
        busy={create.isPending || update.isPending}
        onSubmit={save}
        className="grid gap-4 sm:grid-cols-3"
      >
        <Field label="Topic" error={errors.topic?.message}>
          <Input autoComplete="off" placeholder="staging-region" {...form.register('topic')} />
        </Field>
        <Field label="Kind">
          <Select {...form.register('kind')}>
            <Options of={Object.entries(KIND_LABELS)} />
          </Select>
        </Field>
        <Field label="Expires">
          <Select {...form.register('ttl')}>
            {expected.expires_at && <option value="keep">{formatDateTime(expected.expires_at)}</option>}
            <option value="never">Never</option>
            <Options of={EXPIRIES.map(([days, label]) => [days * DAY_SECONDS, label])} />
          </Select>
        </Field>
        <Field
          label="Question"
          optional
          className="col-span-full"
          hint="An agent that asks this on the same topic is answered at once."
          error={errors.question?.message}
        >
          <Textarea placeholder="Which region should staging use?" {...form.register('question')} />
        </Field>
        <div className="col-span-full space-y-2">
          <Field label="Answer" error={errors.value?.message}>
            <Textarea
              className={form.watch('json') ? 'font-mono' : undefined}
              {...form.register('value', { validate: checkValue })}
            />
          </Field>
          <Checkbox
            label="Read it as JSON"
            hint="For a number, true or false, a list or a filled form."
            {...form.register('json')}
          />
          {conflict}
        </div>
      </DialogForm>
    </Dialog>
  )
}
