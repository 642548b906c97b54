'use client'

import { TrendingUp } from 'lucide-react'
import Link from 'next/link'
import type { ReactElement } from 'react'
import { useOperation } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { Notice } from '@/components/ui'
import { dismissRise, listRises } from '@/lib/contract/agents'

/** Tells an owner, on every page, which of their agents may now do more unasked. */
export function RiseBanners(): ReactElement[] {
  const rises = useOperation(listRises, {}).data?.items ?? []
  return rises.map(({ id, name, rise }) => {
    const dismiss = (
      <ActionButton size="sm" operation={dismissRise} input={{ params: { id } }}>
        Got it
      </ActionButton>
    )
    return (
      <Notice key={id} role="status" tone="accent" icon={TrendingUp} action={dismiss}>
        <Link href={`/agents/${id}`} prefetch={false} className="font-medium underline">
          {name}
        </Link>{' '}
        may now do more unasked. {rise}
      </Notice>
    )
  })
}
