'use client'

import { zodResolver } from '@hookform/resolvers/zod'
import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { useSignInMethods } from '@/components/auth/single-sign-on'
import { OwnPasskeys } from '@/components/passkeys/own-passkeys'
import { PhonesSection } from '@/components/phones/phones-section'
import { useThisPhone } from '@/components/phones/use-phones'
import { showServerError, useAction, useMe } from '@/components/queries/api'
import { useEditForm } from '@/components/shared/edit-form'
import { NewPasswordInput, PASSWORD_HINT } from '@/components/shared/password-input'
import { Button, ButtonLink, Card, Fact, Facts, Field, FieldError, Input, Section, toast } from '@/components/ui'
import { changePassword } from '@/lib/contract/accounts'
import { issueWords } from '@/lib/contract/issue-words'
import { updatePerson } from '@/lib/contract/people'
import { Tokens } from './tokens'

function NameForm({ name }: { name: string }): ReactElement {
  const { form, expected, submit, onSaved, onError, conflict } = useEditForm({ name }, (saved) => ({
    Name: saved.name,
  }))
  const { errors } = form.formState
  const save = useAction(updatePerson, { onSuccess: (saved) => onSaved({ name: saved.name }, 'Name saved'), onError })
  return (
    <form
      onSubmit={submit((values) => save.mutate({ params: { id: 'me' }, body: { ...values, expected } }))}
      className="max-w-sm space-y-3"
    >
      <Field label="Name" error={(errors.name ?? errors.root)?.message}>
        <div className="flex gap-2">
          <Input autoComplete="name" {...form.register('name')} />
          <Button type="submit" aria-label="Save name" busy={save.isPending}>
            Save
          </Button>
        </div>
      </Field>
      {conflict}
    </form>
  )
}

function PasswordForm({ email }: { email: string }): ReactElement {
  const form = useForm({
    resolver: zodResolver(changePassword.body, { error: issueWords }),
    defaultValues: { current_password: '', password: '' },
  })
  const { errors } = form.formState
  const change = useAction(changePassword, {
    onSuccess: () => {
      form.reset()
      toast('Password changed')
    },
    onError: (error) => showServerError(form, error),
  })
  return (
    <form noValidate onSubmit={form.handleSubmit((body) => change.mutate({ body }))} className="max-w-sm space-y-4">
      {/* Tells a password manager which entry to update. */}
      <input hidden readOnly autoComplete="username" value={email} />
      <Field label="Current password" error={errors.current_password?.message}>
        <Input type="password" autoComplete="current-password" {...form.register('current_password')} />
      </Field>
      <Field label="New password" hint={PASSWORD_HINT} error={errors.password?.message}>
        <NewPasswordInput {...form.register('password')} />
      </Field>
      <FieldError>{errors.root?.message}</FieldError>
      <Button type="submit" busy={change.isPending}>
        Change password
      </Button>
    </form>
  )
}

export function Account(): ReactElement {
  const me = useMe()
  const methods = useSignInMethods()
  if (useThisPhone())
    return (
      <>
        <PhonesSection />
        <OwnPasskeys onPhone />
      </>
    )
  return (
    <>
      <Section
        title="Your account"
        actions={me.canAct && <ButtonLink href={`/people/${me.id}`}>Profile and stand-in</ButtonLink>}
      >
        <Card className="space-y-4">
          {me.canAct && <NameForm name={me.name} />}
          <Facts>
            <Fact label="Email">{me.email}</Fact>
            <Fact label="Role">
              <span className="capitalize">{me.role}</span>
            </Fact>
          </Facts>
        </Card>
      </Section>
      <OwnPasskeys />
      {methods?.passwords && (
        <Section
          title="Password"
          description="Changing it signs you out of other browsers, and ends all your tokens and open invitations. Passkeys stay, so check that they are all yours."
        >
          <Card>
            <PasswordForm email={me.email} />
          </Card>
        </Section>
      )}
      <PhonesSection />
      <Tokens />
    </>
  )
}
