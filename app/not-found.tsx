import { Compass } from 'lucide-react'
import type { ReactElement } from 'react'
import { ButtonLink, EmptyState } from '@/components/ui'

export default function NotFound(): ReactElement {
  return (
    <main className="pt-[20dvh]">
      <h1 className="sr-only">Not found</h1>
      <EmptyState
        icon={Compass}
        title="There is no such page"
        action={<ButtonLink href="/inbox">Go to the inbox</ButtonLink>}
      >
        Check the address, or start again from the inbox.
      </EmptyState>
    </main>
  )
}
