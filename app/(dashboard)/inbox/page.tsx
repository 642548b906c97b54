import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Inbox' }

export { Inbox as default } from '@/components/inbox/inbox'
