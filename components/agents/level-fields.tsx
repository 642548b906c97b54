'use client'

import { type ReactElement, useEffect } from 'react'
import { useFormContext } from 'react-hook-form'
import { useLevels } from '@/components/queries/caps'
import { Checkbox, Field, FieldGroup, Options, Radio, Select } from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import { levelRank } from '@/lib/contract/common'
import { LEVEL_LABELS, LEVEL_MEANINGS } from '@/lib/core/wording/level-words'

export type LevelValues = Pick<Agent, 'level' | 'max_level' | 'pinned'>

/** Only what the person changed, since a level that an admin sends counts as their restriction. */
export function changedLevel(
  { level, max_level, pinned }: LevelValues,
  changed: Partial<Record<keyof LevelValues, unknown>>,
): Partial<LevelValues> {
  return {
    ...('level' in changed && { level, pinned }),
    ...('pinned' in changed && { pinned }),
    ...('max_level' in changed && { max_level }),
  }
}

/** The level, its cap and the pin, for a form under a `FormProvider`. */
export function LevelFields(): ReactElement {
  const { register, getValues, setValue, formState } = useFormContext<LevelValues>()
  const { errors } = formState
  const levels = useLevels()
  const highest = levels.at(-1) ?? 'auto'
  // A new agent's form starts out with values that the team may not allow.
  useEffect(() => {
    for (const name of ['level', 'max_level'] as const)
      if (levelRank(getValues(name)) > levelRank(highest)) setValue(name, highest)
  }, [highest, getValues, setValue])
  const set = <Name extends keyof LevelValues>(name: Name, value: LevelValues[Name]): void =>
    setValue<keyof LevelValues>(name, value, { shouldDirty: true })
  // The level never stands above the cap, so moving one past the other takes it along.
  const crossed = (): boolean => levelRank(getValues('level')) > levelRank(getValues('max_level'))
  function onLevel(): void {
    if (crossed()) set('max_level', getValues('level'))
    // A level that a person sets is pinned unless they say otherwise.
    set('pinned', true)
  }
  function onCap(): void {
    if (crossed()) set('level', getValues('max_level'))
  }
  return (
    <>
      <FieldGroup label="Level" error={errors.level?.message}>
        {levels.map((level) => (
          <Radio
            key={level}
            value={level}
            label={LEVEL_LABELS[level]}
            hint={LEVEL_MEANINGS[level]}
            {...register('level', { onChange: onLevel })}
          />
        ))}
      </FieldGroup>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field
          label="Cap"
          hint={`The highest level that a run of successes can earn it.${highest === 'auto' ? '' : ` The team allows ${LEVEL_LABELS[highest]} at most.`}`}
          error={errors.max_level?.message}
        >
          <Select {...register('max_level', { onChange: onCap })}>
            <Options of={levels.map((level) => [level, LEVEL_LABELS[level]])} />
          </Select>
        </Field>
        <FieldGroup label="Pin" error={errors.pinned?.message}>
          <Checkbox
            label="Pin this level"
            hint="Trouble still tightens it, but it is never loosened by itself."
            {...register('pinned')}
          />
        </FieldGroup>
      </div>
    </>
  )
}
