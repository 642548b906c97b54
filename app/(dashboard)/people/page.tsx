import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { People } from '@/components/people/people'

export const metadata: Metadata = { title: 'People' }

export default function PeoplePage(): ReactElement {
  return <People />
}
