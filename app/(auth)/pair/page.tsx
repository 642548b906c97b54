import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Pair this phone' }

export { Pair as default } from '@/components/phones/pair'
