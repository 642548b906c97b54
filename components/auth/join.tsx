'use client'

import { zodResolver } from '@hookform/resolvers/zod'
import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { call } from '@/components/queries/api'
import { NewPasswordInput, PASSWORD_HINT } from '@/components/shared/password-input'
import { Field, Input } from '@/components/ui'
import { acceptInvitation, completeSetup, type NewAccount, newAccountSchema } from '@/lib/contract/accounts'
import { issueWords } from '@/lib/contract/issue-words'
import { AuthCard, AuthForm } from './auth-form'
import { enter } from './enter'
import { LinkGate, type OpenLink } from './link-gate'
import { SingleSignOn, useSignInMethods } from './single-sign-on'

const KINDS = {
  setup: {
    operation: completeSetup,
    title: 'Set up Beckon',
    intro: (): string => 'Create the first account. It is an admin, who can approve anything and invite the team.',
  },
  invitation: {
    operation: acceptInvitation,
    title: 'Join the team',
    intro: ({ invited_by, role }: OpenLink): string =>
      `${invited_by} invited you as ${role === 'member' ? 'a' : 'an'} ${role}. Beckon is where the team’s AI agents ask people for answers and approvals.`,
  },
}

type JoinProps = { kind: keyof typeof KINDS }

export function Join({ kind }: JoinProps): ReactElement {
  return <LinkGate kind={kind}>{(link) => <JoinForm kind={kind} link={link} />}</LinkGate>
}

function JoinForm({ kind, link }: JoinProps & { link: OpenLink }): ReactElement {
  const { operation, title, intro } = KINDS[kind]
  const form = useForm({
    resolver: zodResolver(newAccountSchema, { error: issueWords }),
    defaultValues: { name: '', email: link.email ?? '', password: '' },
  })
  const methods = useSignInMethods()
  const { errors } = form.formState
  async function join(account: NewAccount): Promise<void> {
    await call(operation, { body: { ...account, token: link.token } })
    await enter(account)
  }
  return (
    <AuthCard title={title} intro={intro(link)}>
      {kind === 'invitation' && <SingleSignOn invitation={link.token} />}
      {(kind === 'setup' || methods?.passwords) && (
        <AuthForm form={form} submitLabel="Create account" onSubmit={join}>
          <Field label="Name" error={errors.name?.message}>
            <Input autoComplete="name" autoFocus {...form.register('name')} />
          </Field>
          <Field label="Email" error={errors.email?.message}>
            <Input type="email" autoComplete="username" readOnly={link.email !== null} {...form.register('email')} />
          </Field>
          <Field label="Password" hint={PASSWORD_HINT} error={errors.password?.message}>
            <NewPasswordInput {...form.register('password')} />
          </Field>
        </AuthForm>
      )}
    </AuthCard>
  )
}
