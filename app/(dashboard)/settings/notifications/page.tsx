import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Notifications' }

export { NotificationsPage as default } from '@/components/notifications/notifications-page'
