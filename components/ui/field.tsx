'use client'

import { clsx } from 'clsx'
import { ChevronDown, CircleAlert } from 'lucide-react'
import { type ComponentProps, createContext, type ReactElement, type ReactNode, use, useId } from 'react'

type ControlProps = { id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }
export type FieldProps = {
  label: ReactNode
  hint?: ReactNode
  error?: string
  optional?: boolean
  hideLabel?: boolean
  className?: string
  children: ReactNode
}

/** The attributes that tie a control to the label, hint and error of the `Field` around it. */
const FieldContext = createContext<ControlProps>({})

export const controlClass =
  'w-full min-w-0 rounded-md border border-control bg-surface px-2.5 text-ink text-sm focus-visible:-outline-offset-1 disabled:cursor-not-allowed disabled:opacity-60 aria-invalid:border-danger touch:text-base'

/** For a name, a path or code, which the browser must not correct. */
export const AS_TYPED = { autoCapitalize: 'off', spellCheck: false }

export function FieldError({ id, children }: { id?: string; children?: ReactNode }): ReactElement | null {
  if (!children) return null
  return (
    <p id={id} role="alert" className="flex gap-1.5 text-danger text-sm">
      <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
      <span className="min-w-0">{children}</span>
    </p>
  )
}

function Label({ label, optional }: Pick<FieldProps, 'label' | 'optional'>): ReactElement {
  return (
    <>
      {label}
      {optional && <span className="font-normal text-muted"> (optional)</span>}
    </>
  )
}

function Notes({ id, hint, error }: Pick<FieldProps, 'hint' | 'error'> & { id: string }): ReactElement {
  return (
    <div id={id} className="space-y-1 empty:hidden">
      {hint && <div className="text-muted text-xs">{hint}</div>}
      <FieldError>{error}</FieldError>
    </div>
  )
}

/** `<Field label="Name" error={errors.name?.message}><Input {...register('name')} /></Field>` */
export function Field({ hint, error, hideLabel, className, children, ...label }: FieldProps): ReactElement {
  const id = useId()
  const notesId = `${id}-notes`
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1.5', className)}>
      <label htmlFor={id} className={hideLabel ? 'sr-only' : 'font-medium'}>
        <Label {...label} />
      </label>
      <FieldContext value={{ id, 'aria-describedby': notesId, 'aria-invalid': error ? true : undefined }}>
        {children}
      </FieldContext>
      <Notes id={notesId} hint={hint} error={error} />
    </div>
  )
}

/** A `Field` for several controls that share one label: radios, checkboxes. */
export function FieldGroup({ hint, error, hideLabel, className, children, ...label }: FieldProps): ReactElement {
  const notesId = useId()
  return (
    <fieldset aria-describedby={notesId} className={clsx('min-w-0', className)}>
      <legend className={hideLabel ? 'sr-only' : 'mb-1.5 font-medium'}>
        <Label {...label} />
      </legend>
      <div className="flex flex-col gap-1.5">
        <FieldContext value={{}}>{children}</FieldContext>
        <Notes id={notesId} hint={hint} error={error} />
      </div>
    </fieldset>
  )
}

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactElement {
  return <input {...use(FieldContext)} className={clsx(controlClass, 'h-8 touch:h-11', className)} {...rest} />
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactElement {
  return (
    <textarea
      {...use(FieldContext)}
      className={clsx(controlClass, 'field-sizing-content max-h-96 min-h-16 py-1.5', className)}
      {...rest}
    />
  )
}

/** A native select. `className` goes to its wrapper, which sets the width. */
export function Select({ className, ...rest }: ComponentProps<'select'>): ReactElement {
  return (
    <span className={clsx('relative block min-w-0', className)}>
      <select
        {...use(FieldContext)}
        className={clsx(controlClass, 'h-8 appearance-none truncate pr-8 touch:h-11')}
        {...rest}
      />
      <ChevronDown aria-hidden className="pointer-events-none absolute inset-y-0 right-2 my-auto size-4 text-muted" />
    </span>
  )
}
