import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Keys' }

export { KeysSection as default } from '@/components/keys/keys-section'
