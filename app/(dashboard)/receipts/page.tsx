import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Receipts' }

export { ReceiptsPage as default } from '@/components/receipts/receipts-page'
