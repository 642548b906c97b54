import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { AgentPage } from '@/components/agents/agent-page'

export const metadata: Metadata = { title: 'Agent' }

export default async function AgentRoute({ params }: { params: Promise<{ id: string }> }): Promise<ReactElement> {
  const { id } = await params
  return <AgentPage key={id} id={id} />
}
