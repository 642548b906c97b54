'use client'

import { useMutation } from '@tanstack/react-query'
import { LogOut } from 'lucide-react'
import type { ReactElement } from 'react'
import { forgetOwnDrafts } from '@/components/shared/drafts'
import { Button, ButtonLink, DialogActions, Field, Select, Switch, toastError } from '@/components/ui'
import { usePreference } from './preferences'
import { setTheme, toTheme } from './theme'

/** Signing out ends only this sign-in's push subscription, and the browser may still hold one from an earlier one. */
async function unsubscribe(): Promise<void> {
  const registration = await navigator.serviceWorker.getRegistration()
  await (await registration?.pushManager.getSubscription())?.unsubscribe()
}

async function signOut(): Promise<void> {
  const response = await fetch('/api/auth/sign-out', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{}',
  })
  if (!response.ok) throw new Error('You are still signed in, because the server refused. Try again.')
  forgetOwnDrafts()
  await unsubscribe().catch(() => {})
  location.assign('/sign-in')
}

export function useSignOut(): () => void {
  const { mutate } = useMutation({ mutationFn: signOut, onError: toastError })
  return () => mutate()
}

export function SingleKeysSwitch(): ReactElement {
  const [off, setOff] = usePreference('single-keys-off')
  return (
    <Switch
      label="Single-key shortcuts"
      hint="Turn them off if they clash with speech input or a screen reader."
      checked={!off}
      onChange={() => setOff(!off)}
    />
  )
}

export function AccountPanel(): ReactElement {
  const [compact, setCompact] = usePreference('compact-rows')
  const onSignOut = useSignOut()
  return (
    <div className="space-y-3">
      <Field label="Theme">
        <Select
          defaultValue={toTheme(document.documentElement.dataset.theme)}
          onChange={(event) => setTheme(toTheme(event.target.value))}
        >
          <option value="system">Same as the system</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </Select>
      </Field>
      <Switch label="Compact inbox rows" checked={compact} onChange={() => setCompact(!compact)} />
      <SingleKeysSwitch />
      <DialogActions>
        <ButtonLink href="/reference">API reference</ButtonLink>
        <Button icon={LogOut} onClick={onSignOut}>
          Sign out
        </Button>
      </DialogActions>
    </div>
  )
}
