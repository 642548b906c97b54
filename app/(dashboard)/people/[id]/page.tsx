import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Profile' }

export { PersonDetail as default } from '@/components/people/person-detail'
