'use client'

import { type ComponentProps, type ReactElement, useState } from 'react'
import { isComposing } from '@/components/frame/keys'
import { fromLocalInput } from '@/components/shared/local-time'
import { AS_TYPED, Field, Input } from '@/components/ui'

type Props = Pick<ComponentProps<'input'>, 'placeholder' | 'step' | 'list'> & {
  label: string
  type?: 'date' | 'datetime-local'
  value: string | undefined
  onChange: (value: string) => void
}

/** A filter that is typed. It applies on Enter, on leaving it, and as soon as a date is whole. */
export function TypedFilter({ label, value = '', onChange, ...input }: Props): ReactElement {
  const [draft, setDraft] = useState<string | null>(null)
  function apply(): void {
    if (draft !== null && draft !== value) onChange(draft.trim())
    setDraft(null)
  }
  return (
    <Field label={label}>
      <Input
        {...input}
        value={draft ?? value}
        autoComplete="off"
        {...AS_TYPED}
        onBlur={apply}
        onKeyDown={(event) => event.key === 'Enter' && !isComposing(event.nativeEvent) && apply()}
        onChange={({ target }) => {
          setDraft(target.value)
          if (input.type && fromLocalInput(target.value)) onChange(target.value)
        }}
      />
    </Field>
  )
}
