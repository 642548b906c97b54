import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Memory' }

export { MemoryPage as default } from '@/components/memory/memory-page'
