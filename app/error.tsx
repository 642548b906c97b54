'use client'

import type { ReactElement } from 'react'
import { ErrorState } from '@/components/ui'

export default function ErrorPage({ error }: { error: Error }): ReactElement {
  return (
    <main className="pt-[20dvh]">
      <h1 className="sr-only">Error</h1>
      <ErrorState title="This page stopped working" error={error} onRetry={() => location.reload()} />
    </main>
  )
}
