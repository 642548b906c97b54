'use client'

import type { ReactElement } from 'react'
import { Controller, useForm } from 'react-hook-form'
import { ScopesInput } from '@/components/shared'
import { Button, DialogActions, Field, FieldError, Input, Select } from '@/components/ui'
import { DAY_SECONDS } from '@/lib/contract/common'
import { type Person, setAway } from '@/lib/contract/people'
import { showServerError, useAction } from '@/lib/queries/api'

const WEEK_MS = 7 * DAY_SECONDS * 1000

/** A `datetime-local` input holds the browser's wall-clock time, with no zone. */
function toWallClock(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

export function AwayForm(props: { person: Person; people: Person[]; onClose: () => void }): ReactElement {
  const { id, away, authority } = props.person
  const candidates = props.people.filter((each) => each.id !== id && each.active && each.role !== 'auditor')
  const form = useForm({
    defaultValues: {
      stand_in_id: away?.stand_in_id ?? '',
      until: toWallClock(new Date(away?.until ?? Date.now() + WEEK_MS)),
      scopes: away?.scopes ?? authority,
    },
  })
  const { errors } = form.formState
  const save = useAction(setAway, { onSuccess: props.onClose, onError: (error) => showServerError(form, error) })
  const submit = form.handleSubmit((values) =>
    save.mutate({ params: { id }, body: { ...values, until: new Date(values.until).toISOString() } }),
  )
  if (candidates.length === 0) return <p>Nobody else can stand in yet. An admin can invite a member.</p>
  return (
    <form noValidate onSubmit={submit} className="space-y-4">
      <Field label="Stand-in" error={errors.stand_in_id?.message}>
        <Select {...form.register('stand_in_id', { required: 'Choose a person.' })}>
          <option value="">Choose a person</option>
          {candidates.map((each) => (
            <option key={each.id} value={each.id}>
              {each.name} ({each.email}){each.away && ', away now'}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Until" hint="In your time zone." error={errors.until?.message}>
        <Input
          type="datetime-local"
          {...form.register('until', {
            validate: (text) => !Number.isNaN(Date.parse(text)) || 'Give a date and a time.',
          })}
        />
      </Field>
      <Field label="Authority to lend" error={errors.scopes?.message}>
        <Controller control={form.control} name="scopes" render={({ field }) => <ScopesInput {...field} />} />
      </Field>
      <FieldError>{errors.root?.message}</FieldError>
      <DialogActions>
        <Button onClick={props.onClose}>Cancel</Button>
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save stand-in
        </Button>
      </DialogActions>
    </form>
  )
}
