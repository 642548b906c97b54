'use client'

import { zodResolver } from '@hookform/resolvers/zod'
import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { call } from '@/components/queries/api'
import { NewPasswordInput, PASSWORD_HINT } from '@/components/shared/password-input'
import { Field } from '@/components/ui'
import { resetPassword } from '@/lib/contract/accounts'
import { issueWords } from '@/lib/contract/issue-words'
import { AuthCard, AuthForm } from './auth-form'
import { enter } from './enter'
import { LinkGate, type OpenLink } from './link-gate'

export function Reset(): ReactElement {
  return <LinkGate kind="reset">{(link) => <ResetForm link={link} />}</LinkGate>
}

async function reset(body: { token: string; password: string }): Promise<void> {
  const { email } = await call(resetPassword, { body })
  await enter({ email, password: body.password })
}

function ResetForm({ link: { token, email } }: { link: OpenLink }): ReactElement {
  const form = useForm({
    resolver: zodResolver(resetPassword.body, { error: issueWords }),
    defaultValues: { token, password: '' },
  })
  return (
    <AuthCard
      title="Choose a new password"
      intro={`For ${email}. Every other browser will be signed out, and all your tokens revoked.`}
    >
      <AuthForm form={form} submitLabel="Save and sign in" onSubmit={reset}>
        <Field label="New password" hint={PASSWORD_HINT} error={form.formState.errors.password?.message}>
          <NewPasswordInput autoFocus {...form.register('password')} />
        </Field>
      </AuthForm>
    </AuthCard>
  )
}
