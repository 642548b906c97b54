import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Channels' }

export { ChannelsPage as default } from '@/components/notifications/channels-page'
