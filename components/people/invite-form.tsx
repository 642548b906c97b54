'use client'

import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { showServerError, useAction } from '@/components/queries/api'
import { ScopesField } from '@/components/shared'
import { DialogDone, DialogForm, Field, formatDateTime, Input, SecretBox, Select } from '@/components/ui'
import { createInvitation } from '@/lib/contract/accounts'
import { DAY_SECONDS, type Role } from '@/lib/contract/common'
import type { Output } from '@/lib/contract/operation'
import { DEFAULT_AUTHORITY } from '@/lib/core/scopes/scopes'
import { RoleField } from './roles'

type Values = { email: string; role: Role; authority: string[]; ttl_seconds: number }

function InvitationLink(props: { invitation: Output<typeof createInvitation> }): ReactElement {
  const { url, email, expires_at } = props.invitation
  return (
    <div className="space-y-3">
      <SecretBox name="link" secret={url} />
      <p className="text-muted">
        Send it to {email ?? 'the person'} yourself. It works once, until {formatDateTime(expires_at)}.
      </p>
      <DialogDone />
    </div>
  )
}

export function InviteForm(): ReactElement {
  const form = useForm<Values>({
    defaultValues: { email: '', role: 'member', authority: [...DEFAULT_AUTHORITY], ttl_seconds: 7 * DAY_SECONDS },
  })
  const { errors } = form.formState
  const invite = useAction(createInvitation, { onError: (error) => showServerError(form, error) })
  const approves = form.watch('role') !== 'auditor'
  const submit = form.handleSubmit(({ email, authority, ...rest }) =>
    invite.mutate({ body: { ...rest, email: email.trim() || undefined, authority: approves ? authority : [] } }),
  )
  if (invite.data) return <InvitationLink invitation={invite.data} />
  return (
    <DialogForm form={form} label="Create the link" busy={invite.isPending} className="block" onSubmit={submit}>
      <div className="grid gap-x-6 gap-y-4 sm:grid-cols-[2fr_3fr]">
        <div className="min-w-0 space-y-4">
          <Field label="Email" optional hint="Only this address can then join." error={errors.email?.message}>
            <Input type="email" autoComplete="off" {...form.register('email')} />
          </Field>
          <RoleField field={form.register('role')} />
          <Field label="The link expires in">
            <Select {...form.register('ttl_seconds', { valueAsNumber: true })}>
              <option value={DAY_SECONDS}>1 day</option>
              <option value={7 * DAY_SECONDS}>7 days</option>
              <option value={30 * DAY_SECONDS}>30 days</option>
            </Select>
          </Field>
        </div>
        {approves ? (
          <ScopesField form={form} name="authority" label="Starting authority" />
        ) : (
          <p className="text-muted">An auditor approves nothing, so needs no authority.</p>
        )}
      </div>
    </DialogForm>
  )
}
