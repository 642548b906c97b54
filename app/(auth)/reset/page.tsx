import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { Reset } from '@/components/auth/reset'

export const metadata: Metadata = { title: 'Reset your password' }

export default function ResetPage(): ReactElement {
  return <Reset />
}
