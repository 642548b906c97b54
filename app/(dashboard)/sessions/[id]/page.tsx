import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { SessionPage } from '@/components/sessions/session-page'

export const metadata: Metadata = { title: 'Session' }

export default async function SessionRoute({ params }: { params: Promise<{ id: string }> }): Promise<ReactElement> {
  const { id } = await params
  return <SessionPage key={id} id={id} />
}
