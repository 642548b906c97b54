'use client'

import type { ReactElement } from 'react'
import { Controller, type UseFormReturn } from 'react-hook-form'
import { useAction } from '@/components/queries/api'
import { takesRequests } from '@/components/queries/team'
import { ScopesField } from '@/components/shared'
import { useEditForm } from '@/components/shared/edit-form'
import { DialogForm, Field, formatDateTime, Input, PickerInput, Select } from '@/components/ui'
import { DAY_SECONDS } from '@/lib/contract/common'
import { type Person, setAway } from '@/lib/contract/people'
import { readDate } from '@/lib/core/forms/moments'
import { toInstant, toUntil, type Until } from './until'

const WEEK_MS = 7 * DAY_SECONDS * 1000

const inAWeek = (): Until => ({ day: toUntil(new Date(Date.now() + WEEK_MS).toISOString()).day, time: '' })

/** The day is named `until`, as in the API's body, so that the server's error lands on it. */
type Values = { stand_in_id: string; until: string; time: string; scopes: string[] }

function UntilFields({ form }: { form: UseFormReturn<Values> }): ReactElement {
  const { errors } = form.formState
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Until" hint="In your time zone." error={errors.until?.message}>
        <Input
          type="date"
          {...form.register('until', { required: 'Choose a day.', validate: (day) => readDate('date', day).problem })}
        />
      </Field>
      <Field label="Time" optional hint="Empty: the end of that day." error={errors.time?.message}>
        <Controller
          control={form.control}
          name="time"
          rules={{ validate: (time) => readDate('time', time).problem }}
          render={({ field }) => <PickerInput ref={field.ref} type="time" text={field.value} onText={field.onChange} />}
        />
      </Field>
    </div>
  )
}

export function AwayForm(props: { person: Person; people: Person[]; onClose: () => void }): ReactElement {
  const { id, away, authority } = props.person
  const candidates = props.people.filter((each) => each.id !== id && takesRequests(each))
  const edit = useEditForm(
    { away, authority },
    ({ away, authority }) => ({
      'The stand-in': props.people.find((each) => each.id === away?.stand_in_id)?.name ?? 'Nobody',
      Until: away ? formatDateTime(away.until) : 'Not away',
      'The authority lent': away?.scopes ?? [],
      'Their own authority': authority,
    }),
    ({ away, authority }): Values => {
      const { day, time } = away ? toUntil(away.until) : inAWeek()
      return { stand_in_id: away?.stand_in_id ?? '', until: day, time, scopes: away?.scopes ?? authority }
    },
  )
  const { form } = edit
  const { errors } = form.formState
  const save = useAction(setAway, { onSuccess: props.onClose, onError: edit.onError })
  const submit = edit.submit(({ until, time, ...rest }) =>
    save.mutate({ params: { id }, body: { ...rest, until: toInstant({ day: until, time }), expected: edit.expected } }),
  )
  if (candidates.length === 0) return <p>Nobody else can stand in yet. An admin can invite a member.</p>
  return (
    <DialogForm form={form} label="Save stand-in" busy={save.isPending} onSubmit={submit} className="space-y-4">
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
      <UntilFields form={form} />
      <ScopesField form={form} name="scopes" label="Authority to lend" />
      {edit.conflict}
    </DialogForm>
  )
}
