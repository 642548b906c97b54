import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Receipt' }

export { ReceiptPage as default } from '@/components/receipts/receipt-page'
