export { ReceiptPage as default } from '@/components/receipts/receipt-page'
