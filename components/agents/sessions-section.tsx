'use client'

import { type ReactElement, useState } from 'react'
import {
  Button,
  Card,
  type Column,
  ConfirmDialog,
  LoadMore,
  QueryState,
  RelativeTime,
  RevealedText,
  Section,
  Table,
} from '@/components/ui'
import { endSession, listSessions, type Session } from '@/lib/contract/sessions'
import { useAction, useList, useMe } from '@/lib/queries/api'

const COLUMNS: Column<Session>[] = [
  { header: 'Session', className: 'font-medium', cell: ({ name }) => <RevealedText text={name} /> },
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
  const [ending, setEnding] = useState<string | null>(null)
  const end = useAction(endSession, { onSuccess: () => setEnding(null) })
  const action: Column<Session> = {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: ({ name }) => (
      <Button size="sm" aria-label={`End session ${name}`} onClick={() => setEnding(name)}>
        End session
      </Button>
    ),
  }
  return (
    <Section title="Live sessions">
      <QueryState query={sessions}>
        {(rows) =>
          rows.length > 0 ? (
            <Table
              label="Live sessions"
              columns={canAct ? [...COLUMNS, action] : COLUMNS}
              rows={rows}
              rowKey={({ id }) => id}
            />
          ) : (
            <Card className="text-muted">None. A session begins when the agent first names one.</Card>
          )
        }
      </QueryState>
      <LoadMore query={sessions} />
      {ending !== null && (
        <ConfirmDialog
          open
          danger
          title="End this session?"
          description="Its grants end, and its waiting calls are cancelled."
          confirmLabel="End session"
          busy={end.isPending}
          error={end.error?.message}
          onConfirm={() => end.mutate({ body: { session: ending, agent_id: agentId } })}
          onClose={() => setEnding(null)}
        />
      )}
    </Section>
  )
}
