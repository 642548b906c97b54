import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { Join } from '@/components/auth/join'

export const metadata: Metadata = { title: 'Join' }

export default function InvitePage(): ReactElement {
  return <Join kind="invitation" />
}
