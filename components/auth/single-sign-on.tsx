'use client'

import { Building2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { useOperation } from '@/components/queries/api'
import { Button, Notice } from '@/components/ui'
import { getSignInMethods, OIDC_REFUSALS, type SignInMethods } from '@/lib/contract/sign-in-methods'

/** Undefined until it is known. If it cannot be read, the password form is what says why. */
export function useSignInMethods(): SignInMethods | undefined {
  const { data, isFetched } = useOperation(getSignInMethods, {})
  return data ?? (isFetched ? { passwords: true, provider: null } : undefined)
}

/** The way to the provider, and why the last visit to it came to nothing. */
export function SingleSignOn({ invitation = '' }: { invitation?: string }): ReactElement | null {
  const methods = useSignInMethods()
  if (!methods?.provider) return null
  const { url } = methods.provider
  const query = new URLSearchParams(location.search)
  const refusal = Object.entries(OIDC_REFUSALS).find(([key]) => key === query.get('refused'))?.[1]
  return (
    <>
      {refusal && (
        <Notice role="alert" tone="danger">
          {refusal}
        </Notice>
      )}
      <Button
        icon={Building2}
        variant={methods.passwords ? 'secondary' : 'primary'}
        onClick={() => location.assign(`${url}?${new URLSearchParams({ next: query.get('next') ?? '', invitation })}`)}
      >
        {invitation ? 'Join' : 'Sign in'} with single sign-on
      </Button>
    </>
  )
}
