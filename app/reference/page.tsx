import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { Reference } from '@/components/reference/reference'

export const metadata: Metadata = { title: 'API reference' }

export default function ReferencePage(): ReactElement {
  return (
    <main>
      <Reference />
    </main>
  )
}
