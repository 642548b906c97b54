export { ReceiptsPage as default } from '@/components/receipts/receipts-page'
