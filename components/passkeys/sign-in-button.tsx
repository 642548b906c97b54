'use client'

import { useMutation } from '@tanstack/react-query'
import { Fingerprint } from 'lucide-react'
import type { ReactElement } from 'react'
import { goOn } from '@/components/auth/enter'
import { call } from '@/components/queries/api'
import { touch } from '@/components/queries/passkey'
import { Button, FieldError } from '@/components/ui'
import { beginPasskeySignIn, signInWithPasskey } from '@/lib/contract/passkeys'
import { passkeyObstacle } from './address'

async function signIn(): Promise<void> {
  const obstacle = passkeyObstacle()
  if (obstacle) throw new Error(obstacle)
  const credential = await touch(await call(beginPasskeySignIn, {}))
  if (!credential) throw new Error(`The prompt was closed, or this device has no passkey for ${location.hostname}.`)
  await call(signInWithPasskey, { body: { credential } })
  goOn()
}

export function PasskeySignIn(): ReactElement {
  const { mutate, isPending, isSuccess, error } = useMutation({ mutationFn: signIn })
  return (
    <div className="flex flex-col gap-2">
      <Button icon={Fingerprint} busy={isPending || isSuccess} onClick={() => mutate()}>
        Use a passkey
      </Button>
      <FieldError>{error?.message}</FieldError>
    </div>
  )
}
