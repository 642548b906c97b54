'use client'

import { Bot, CirclePause, Plus } from 'lucide-react'
import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { useThisPhone } from '@/components/phones/use-phones'
import { useList, useMe, useOperation } from '@/components/queries/api'
import { ActionButton, LevelBadge } from '@/components/shared'
import {
  Button,
  Code,
  type Column,
  EmptyState,
  Page,
  PagedTable,
  PageHeader,
  RelativeTime,
  RevealedText,
} from '@/components/ui'
import { type Agent, listAgents } from '@/lib/contract/agents'
import { getTeam, updateTeam } from '@/lib/contract/team'
import { NewAgentDialog } from './new-agent-dialog'
import { PauseButton, StateBadges } from './state'

function Streak({ streak: { failures, successes } }: Pick<Agent, 'streak'>): ReactElement {
  if (failures > 0) return <span className="text-danger">{failures} failed</span>
  return successes > 0 ? (
    <span className="text-success">{successes} succeeded</span>
  ) : (
    <span className="text-muted">None</span>
  )
}

const COLUMNS: Column<Agent>[] = [
  {
    header: 'Agent',
    cell: (agent) => (
      <>
        <div className="flex flex-wrap items-center gap-x-2">
          <Link href={`/agents/${agent.id}`} className="font-medium hover:underline">
            <RevealedText text={agent.name} />
          </Link>
          <StateBadges agent={agent} />
        </div>
        <div className="text-muted text-xs">{agent.owner.name}</div>
      </>
    ),
  },
  { header: 'Level', cell: ({ level, pinned }) => <LevelBadge level={level} pinned={pinned} /> },
  { header: 'Streak', cell: ({ streak }) => <Streak streak={streak} /> },
  {
    header: 'Pending',
    cell: ({ id, pending_requests }) =>
      pending_requests > 0 ? (
        <Link href={`/inbox?view=all&agent=${id}`} className="link whitespace-nowrap">
          {pending_requests} waiting
        </Link>
      ) : (
        <span className="text-muted">None</span>
      ),
  },
  {
    header: 'Sessions',
    cell: ({ live_sessions }) =>
      live_sessions > 0 ? `${live_sessions} live` : <span className="text-muted">None</span>,
  },
  {
    header: 'Last active',
    className: 'text-muted',
    cell: ({ last_seen_at }) => (last_seen_at ? <RelativeTime time={last_seen_at} /> : 'Never'),
  },
]

export function AgentsPage(): ReactElement {
  const { canAct } = useMe()
  const onPhone = useThisPhone()
  const agents = useList(listAgents, {})
  const team = useOperation(getTeam, {}).data
  const [creating, setCreating] = useState(false)
  const actions = (
    <>
      {team?.paused === false && Boolean(agents.data?.length) && (
        <ActionButton icon={CirclePause} operation={updateTeam} input={{ body: { paused: true } }}>
          Pause all
        </ActionButton>
      )}
      {!onPhone && (
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New agent
        </Button>
      )}
    </>
  )
  return (
    <Page>
      <PageHeader
        title="Agents"
        description="Each agent has a key, an owner, and a level that follows how it behaves."
        actions={canAct && actions}
      />
      <PagedTable
        label="Agents"
        query={agents}
        columns={COLUMNS}
        actions={canAct ? (agent) => <PauseButton agent={agent} size="sm" /> : undefined}
        empty={
          <EmptyState icon={Bot} title="No agents yet">
            Create one to get its key, or run <Code>beckon connect claude-code</Code> in a project.
          </EmptyState>
        }
      />
      {creating && <NewAgentDialog onClose={() => setCreating(false)} />}
    </Page>
  )
}
