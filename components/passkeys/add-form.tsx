'use client'

import { type PublicKeyCredentialCreationOptionsJSON, startRegistration, WebAuthnError } from '@simplewebauthn/browser'
import { useQueryClient } from '@tanstack/react-query'
import { type ReactElement, useState } from 'react'
import { useForm } from 'react-hook-form'
import { call, showServerError } from '@/components/queries/api'
import { AS_TYPED, Button, DialogForm, Field, Input, toast } from '@/components/ui'
import { addPasskey, beginPasskey } from '@/lib/contract/passkeys'

type Values = { name: string; code: string }

function explain(error: unknown): never {
  const twice = error instanceof WebAuthnError && error.code === 'ERROR_AUTHENTICATOR_PREVIOUSLY_REGISTERED'
  throw new Error(
    twice
      ? 'This device already holds one of your passkeys. Use another device or a security key.'
      : 'No passkey was made. The prompt was closed, or the device cannot check who you are.',
  )
}

async function add({ name, code }: Values): Promise<void> {
  const options = await call(beginPasskey, { body: { code: code.trim() || undefined } })
  const optionsJSON = options as unknown as PublicKeyCredentialCreationOptionsJSON
  const credential = await startRegistration({ optionsJSON }).catch(explain)
  await call(addPasskey, { body: { name: name.trim() || `Passkey for ${location.hostname}`, credential } })
}

/** With `needsCode`, nothing else could vouch for the new passkey here. */
export function AddForm({ needsCode, onDone }: { needsCode: boolean; onDone: () => void }): ReactElement {
  const form = useForm<Values>({ defaultValues: { name: '', code: '' } })
  const { errors, isSubmitting } = form.formState
  const [withCode, setWithCode] = useState(needsCode)
  const client = useQueryClient()
  const submit = form.handleSubmit(async (values) => {
    try {
      await add(values)
    } catch (error) {
      return showServerError(form, error)
    }
    toast('Passkey added')
    onDone()
    void client.invalidateQueries()
  })
  return (
    <DialogForm form={form} label="Create passkey" busy={isSubmitting} onSubmit={submit}>
      <Field label="Passkey name" hint="Where it is kept." error={errors.name?.message}>
        <Input placeholder="Work laptop" autoComplete="off" maxLength={200} {...form.register('name')} />
      </Field>
      {withCode ? (
        <Field
          label="Code"
          hint="From “Add on another device”, where you have a passkey, or from an admin."
          error={errors.code?.message}
        >
          <Input className="font-mono" placeholder="XXXX-XXXX-XXXX" {...AS_TYPED} {...form.register('code')} />
        </Field>
      ) : (
        <Button size="sm" className="self-start" onClick={() => setWithCode(true)}>
          I have a code
        </Button>
      )}
    </DialogForm>
  )
}
