import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { Join } from '@/components/auth/join'

export const metadata: Metadata = { title: 'Set up' }

export default function SetupPage(): ReactElement {
  return <Join kind="setup" />
}
