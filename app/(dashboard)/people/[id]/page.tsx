import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { PersonDetail } from '@/components/people/person-detail'

export const metadata: Metadata = { title: 'Profile' }

export default function PersonPage(): ReactElement {
  return <PersonDetail />
}
