import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Account' }

export { Account as default } from '@/components/account/account'
