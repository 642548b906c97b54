'use client'

import type { ReactElement, ReactNode } from 'react'
import type { FieldValues, UseFormReturn } from 'react-hook-form'
import { showServerError } from '@/components/queries/api'
import { Button, Card, FieldError } from '@/components/ui'

type AuthCardProps = { title: string; intro?: ReactNode; children: ReactNode }

export function AuthCard({ title, intro, children }: AuthCardProps): ReactElement {
  return (
    <Card flush className="flex flex-col gap-5 p-5 sm:p-8">
      <div className="space-y-1">
        <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
        {intro && <p className="wrap-anywhere text-muted">{intro}</p>}
      </div>
      {children}
    </Card>
  )
}

type AuthFormProps<Values extends FieldValues> = {
  form: UseFormReturn<Values>
  submitLabel: string
  /** Leaves the page when it succeeds. */
  onSubmit: (values: Values) => Promise<void>
  children: ReactNode
}

export function AuthForm<Values extends FieldValues>(props: AuthFormProps<Values>): ReactElement {
  const { form, submitLabel, onSubmit, children } = props
  const { errors, isSubmitting, isSubmitSuccessful } = form.formState
  const submit = form.handleSubmit((values) => onSubmit(values).catch((error) => showServerError(form, error)))
  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      {children}
      <FieldError>{errors.root?.message}</FieldError>
      <Button type="submit" variant="primary" className="mt-1" busy={isSubmitting || isSubmitSuccessful}>
        {submitLabel}
      </Button>
    </form>
  )
}
