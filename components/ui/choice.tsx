'use client'

import { clsx } from 'clsx'
import { type ComponentProps, type ReactElement, type ReactNode, useId } from 'react'

type ChoiceProps = Omit<ComponentProps<'input'>, 'type'> & { label: ReactNode; hint?: ReactNode }

function Choice(props: ChoiceProps & { type: 'checkbox' | 'radio'; look?: string }): ReactElement {
  const { label, hint, className, look = 'size-4', ...rest } = props
  const id = useId()
  return (
    <label
      className={clsx(
        'flex min-h-6 cursor-pointer items-start gap-2.5 py-0.5 has-disabled:cursor-not-allowed touch:py-3',
        className,
      )}
    >
      <input
        aria-labelledby={`${id}-label`}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className={clsx('mt-0.5 shrink-0 cursor-[inherit]', look)}
        {...rest}
      />
      <span className="min-w-0 flex-1">
        <span id={`${id}-label`}>{label}</span>
        {hint && (
          <span id={`${id}-hint`} className="block text-muted text-xs">
            {hint}
          </span>
        )}
      </span>
    </label>
  )
}

export function Checkbox(props: ChoiceProps): ReactElement {
  return <Choice type="checkbox" {...props} />
}

export function Radio(props: ChoiceProps): ReactElement {
  return <Choice type="radio" {...props} />
}

/** A checkbox underneath, so `register` and `checked`/`onChange` both work. */
export function Switch(props: ChoiceProps): ReactElement {
  return (
    <Choice
      type="checkbox"
      role="switch"
      look="h-4 w-7 appearance-none rounded-full bg-control p-0.5 transition before:block before:size-3 before:rounded-full before:bg-on-accent before:transition checked:bg-accent checked:before:translate-x-3 disabled:opacity-50"
      {...props}
    />
  )
}
