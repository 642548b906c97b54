'use client'

import { useSearchParams } from 'next/navigation'
import type { ReactElement } from 'react'
import { hasCode, useOperation } from '@/components/queries/api'
import { Button, ButtonLink, Skeleton } from '@/components/ui'
import { inspectLink, type LinkKind } from '@/lib/contract/accounts'
import type { Output } from '@/lib/contract/operation'
import { AuthCard } from './auth-form'

export type OpenLink = Output<typeof inspectLink> & { token: string }

/** Draws its children for a link that can still be used, and else says why it cannot. Looking does not use it. */
export function LinkGate(props: { kind: LinkKind; children: (link: OpenLink) => ReactElement }): ReactElement {
  const token = useSearchParams().get('token') ?? ''
  const { data, error, refetch } = useOperation(inspectLink, { body: { kind: props.kind, token } })
  if (data) return props.children({ ...data, token })
  if (!error) return <Skeleton />
  return (
    <AuthCard title="This link did not work" intro={error.message}>
      {hasCode(error, 'unavailable') ? (
        <Button onClick={() => refetch()}>Try again</Button>
      ) : (
        <ButtonLink href="/sign-in">Go to sign-in</ButtonLink>
      )}
    </AuthCard>
  )
}
