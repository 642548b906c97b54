'use client'

import { zodResolver } from '@hookform/resolvers/zod'
import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { AuthCard, AuthForm } from '@/components/auth/auth-form'
import { LinkGate, type OpenLink } from '@/components/auth/link-gate'
import { call } from '@/components/queries/api'
import { nameThisBrowser } from '@/components/shared/browser-name'
import { Field, Input } from '@/components/ui'
import { issueWords } from '@/lib/contract/issue-words'
import { pairPhone } from '@/lib/contract/phones'

/** It takes a press, so that a scanner's preview does not spend the code, and nobody is signed in unawares. */
export function Pair(): ReactElement {
  return <LinkGate kind="pairing">{(link) => <PairForm link={link} />}</LinkGate>
}

async function pair(body: { token: string; name: string }): Promise<void> {
  await call(pairPhone, { body })
  location.replace('/sessions')
}

function PairForm({ link: { token, email } }: { link: OpenLink }): ReactElement {
  const form = useForm({
    resolver: zodResolver(pairPhone.body, { error: issueWords }),
    defaultValues: { token, name: nameThisBrowser() },
  })
  return (
    <AuthCard title="Pair this phone" intro={`It will decide requests and steer sessions as ${email}, for 30 days.`}>
      <AuthForm form={form} submitLabel="Pair this phone" onSubmit={pair}>
        <Field label="Name" hint="How it shows in your list of phones." error={form.formState.errors.name?.message}>
          <Input autoComplete="off" {...form.register('name')} />
        </Field>
      </AuthForm>
    </AuthCard>
  )
}
