'use client'

import Link from 'next/link'
import type { ReactElement } from 'react'
import { useList, useMe } from '@/components/queries/api'
import { EndSession } from '@/components/shared/end-session'
import { Card, type Column, PagedTable, RelativeTime, RevealedText, Section } from '@/components/ui'
import { listSessions } from '@/lib/contract/session-operations'
import type { Session } from '@/lib/contract/sessions'
import { nameSession } from '@/lib/core/wording/session-words'

const COLUMNS: Column<Session>[] = [
  {
    header: 'Session',
    className: 'font-medium',
    cell: (session) => (
      <Link href={`/sessions/${session.id}`} prefetch={false} className="link">
        <RevealedText text={nameSession(session)} />
      </Link>
    ),
  },
  {
    header: 'Root',
    className: 'wrap-anywhere',
    cell: ({ root }) =>
      root ? (
        <span className="font-mono text-xs">
          <RevealedText text={root} />
        </span>
      ) : (
        <span className="text-muted">None</span>
      ),
  },
  { header: 'Started', className: 'text-muted', cell: ({ started_at }) => <RelativeTime time={started_at} /> },
  { header: 'Last active', className: 'text-muted', cell: ({ last_seen_at }) => <RelativeTime time={last_seen_at} /> },
]

export function SessionsSection({ agentId }: { agentId: string }): ReactElement {
  const { canAct } = useMe()
  const sessions = useList(listSessions, { query: { agent_id: agentId, limit: 10 } })
  return (
    <Section title="Live sessions">
      <PagedTable
        label="Live sessions"
        query={sessions}
        columns={COLUMNS}
        actions={canAct ? (session) => <EndSession session={session} /> : undefined}
        empty={<Card className="text-muted">None. A session begins when the agent first names one.</Card>}
      />
    </Section>
  )
}
