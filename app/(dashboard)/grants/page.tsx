import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Grants' }

export { GrantsPage as default } from '@/components/grants/grants-page'
