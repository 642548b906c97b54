'use client'

import { zodResolver } from '@hookform/resolvers/zod'
import { type ReactElement, useEffect } from 'react'
import { useForm } from 'react-hook-form'
import { PasskeySignIn } from '@/components/passkeys/sign-in-button'
import { useMeQuery } from '@/components/queries/api'
import { Code, Field, Input, Skeleton } from '@/components/ui'
import { credentialsSchema } from '@/lib/contract/accounts'
import { issueWords } from '@/lib/contract/issue-words'
import { AuthCard, AuthForm } from './auth-form'
import { enter, goOn } from './enter'
import { SingleSignOn, useSignInMethods } from './single-sign-on'

export function SignIn(): ReactElement {
  const { isSuccess, isFetched } = useMeQuery()
  const methods = useSignInMethods()
  useEffect(() => {
    if (isSuccess) goOn()
  }, [isSuccess])
  return (
    <>
      <AuthCard title="Sign in">
        {isFetched && !isSuccess && methods ? (
          <>
            <SingleSignOn />
            {methods.passwords && <SignInForm />}
            <PasskeySignIn />
          </>
        ) : (
          <Skeleton />
        )}
      </AuthCard>
      <div className="space-y-2 px-5 text-muted text-xs sm:px-8">
        <p>New here? Ask an admin for an invitation. On a new Beckon, open the set-up link that it printed at start.</p>
        <p>
          {methods?.passwords === false ? 'Locked out?' : 'Lost your password?'} Whoever runs this Beckon can make you a
          link with <Code>beckon reset-password</Code>.
        </p>
      </div>
    </>
  )
}

function SignInForm(): ReactElement {
  const form = useForm({
    resolver: zodResolver(credentialsSchema, { error: issueWords }),
    defaultValues: { email: '', password: '' },
  })
  const { errors } = form.formState
  return (
    <AuthForm form={form} submitLabel="Sign in" onSubmit={enter}>
      <Field label="Email" error={errors.email?.message}>
        <Input type="email" autoComplete="username" autoFocus {...form.register('email')} />
      </Field>
      <Field label="Password" error={errors.password?.message}>
        <Input type="password" autoComplete="current-password" {...form.register('password')} />
      </Field>
    </AuthForm>
  )
}
