import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { Account } from '@/components/account/account'

export const metadata: Metadata = { title: 'Account' }

export default function AccountPage(): ReactElement {
  return <Account />
}
