import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Rules' }

export { RulesPage as default } from '@/components/rules/rules-page'
