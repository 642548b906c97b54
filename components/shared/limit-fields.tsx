'use client'

import type { ReactElement } from 'react'
import { type UseFormRegisterReturn, useFormContext } from 'react-hook-form'
import { Field, Input, Options, Select } from '@/components/ui'
import { LIMITS } from '@/lib/contract/common'
import type { GrantTerms } from '@/lib/contract/grants'
import { exactDuration, UNIT_SECONDS, type Unit } from '@/lib/core/decisions/offered-terms'

// Named as in the API's body, so that the server's errors land on their fields.
export type LimitValues = { ttl_seconds: string; unit: Unit; max_uses: string }

export const WHOLE_NUMBER = { pattern: { value: /^\s*[1-9]\d{0,9}\s*$/, message: 'Enter a whole number, 1 or more.' } }

export function toLimits({ ttl_seconds, unit, max_uses }: LimitValues): Pick<GrantTerms, 'ttl_seconds' | 'max_uses'> {
  return { ttl_seconds: Number(ttl_seconds) * UNIT_SECONDS[unit] || undefined, max_uses: Number(max_uses) || undefined }
}

/** What an empty time means, and the most that the team's caps allow. */
export function describeTime(empty: string, usual: number, longest: number): string {
  if (longest <= usual) return `At most ${exactDuration(longest)}.`
  return longest < LIMITS.grantSeconds ? `Empty: ${empty}. At most ${exactDuration(longest)}.` : `Empty: ${empty}.`
}

export function UnitField({ field }: { field: UseFormRegisterReturn }): ReactElement {
  return (
    <Field label="Unit">
      <Select {...field}>
        <Options of={Object.keys(UNIT_SECONDS).map((unit) => [unit, `${unit}s`])} />
      </Select>
    </Field>
  )
}

/** A grant's time and, given a hint for them, its uses. It needs a `FormProvider` around it. */
export function LimitFields({ timeHint, usesHint }: { timeHint: string; usesHint?: string }): ReactElement {
  const { register, formState } = useFormContext<LimitValues>()
  return (
    <div className="grid grid-cols-2 gap-3 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none">
      <Field label="Time from now" hint={timeHint} error={formState.errors.ttl_seconds?.message}>
        <Input inputMode="numeric" {...register('ttl_seconds', WHOLE_NUMBER)} />
      </Field>
      <UnitField field={register('unit')} />
      {usesHint && (
        <Field
          label="Uses in all"
          className="max-sm:col-span-2"
          hint={usesHint}
          error={formState.errors.max_uses?.message}
        >
          <Input inputMode="numeric" {...register('max_uses', { ...WHOLE_NUMBER, shouldUnregister: true })} />
        </Field>
      )}
    </div>
  )
}
