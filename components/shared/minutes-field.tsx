'use client'

import type { ReactElement } from 'react'
import { type Path, type UseFormReturn, useFormState } from 'react-hook-form'
import type { z } from 'zod'
import { Field, Input } from '@/components/ui'
import { formatDuration } from '@/lib/core/wording/time-words'

export const toSeconds = (minutes: number): number => Math.round(minutes * 60)

type Props<Values extends { minutes: number }> = {
  form: UseFormReturn<Values>
  label: string
  hint: string
  /** What the API takes for this wait. */
  seconds: z.ZodNumber
}

/** A wait that the API keeps in seconds, as the form's `minutes`. */
export function MinutesField<Values extends { minutes: number }>({
  form,
  label,
  hint,
  seconds,
}: Props<Values>): ReactElement {
  const name = 'minutes' as Path<Values>
  const { error } = form.getFieldState(name, useFormState({ control: form.control }))
  const validate = (minutes: number): string | true =>
    seconds.safeParse(toSeconds(minutes)).success ||
    `Enter a number of minutes above 0, up to ${formatDuration((seconds.maxValue ?? 0) * 1000)}.`
  return (
    <Field label={label} hint={hint} error={error?.message}>
      <Input
        type="number"
        step="any"
        className="max-w-32"
        {...form.register(name, { valueAsNumber: true, validate })}
      />
    </Field>
  )
}
