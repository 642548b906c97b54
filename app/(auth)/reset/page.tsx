import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Reset your password' }

export { Reset as default } from '@/components/auth/reset'
