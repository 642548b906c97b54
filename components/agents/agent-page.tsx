'use client'

import { CirclePause, Pencil } from 'lucide-react'
import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { useThisPhone } from '@/components/phones/use-phones'
import { useMe, useOperation } from '@/components/queries/api'
import { Button, Notice, Page, PageHeader, QueryState, RelativeTime, RevealedText } from '@/components/ui'
import { type Agent, getAgent } from '@/lib/contract/agents'
import { DetailsDialog } from './details-dialog'
import { HistorySection } from './history-section'
import { KeySection } from './key-section'
import { LevelSection } from './level-section'
import { PolicySection } from './policy-section'
import { SessionsSection } from './sessions-section'
import { PauseButton, StateBadges, useManages } from './state'

const BACK = { href: '/agents', label: 'Agents' }

function Summary({ agent }: { agent: Agent }): ReactElement {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <StateBadges agent={agent} />
      <span>Owned by {agent.owner.name}</span>
      <span>
        {agent.last_seen_at ? (
          <>
            Active <RelativeTime time={agent.last_seen_at} />
          </>
        ) : (
          'Not seen yet'
        )}
      </span>
      <Link href={`/inbox?view=all&agent=${agent.id}`} className="link">
        {agent.pending_requests} waiting
      </Link>
      <Link href={`/grants?agent_id=${agent.id}`} className="link">
        Grants
      </Link>
      <Link href={`/audit?agent_id=${agent.id}`} className="link">
        Audit trail
      </Link>
    </div>
  )
}

function AgentDetail({ agent }: { agent: Agent }): ReactElement {
  const { canAct } = useMe()
  const manages = useManages(agent)
  const onPhone = useThisPhone()
  const [editing, setEditing] = useState(false)
  const actions = (
    <>
      {manages && !onPhone && (
        <Button icon={Pencil} onClick={() => setEditing(true)}>
          Edit
        </Button>
      )}
      <PauseButton agent={agent} />
    </>
  )
  return (
    <>
      <PageHeader
        back={BACK}
        title={<RevealedText text={agent.name} />}
        description={<Summary agent={agent} />}
        actions={canAct && actions}
      />
      {agent.paused && (
        <Notice tone="danger" icon={CirclePause}>
          Every call from this agent is denied until it is resumed.
        </Notice>
      )}
      {agent.stopped && (
        <Notice tone="danger" title="Its key is refused">
          {agent.stopped === 'unconfirmed'
            ? 'Beckon was restored from a backup. An admin can confirm this agent on the People page.'
            : `Its owner is ${agent.stopped === 'owner_auditor' ? 'an auditor' : 'deactivated'}. An admin can hand it to someone else, under Edit.`}
        </Notice>
      )}
      <LevelSection agent={agent} />
      <HistorySection agent={agent} />
      <SessionsSection agentId={agent.id} />
      <PolicySection agent={agent} />
      <KeySection agent={agent} />
      {editing && <DetailsDialog agent={agent} onClose={() => setEditing(false)} />}
    </>
  )
}

export function AgentPage({ id }: { id: string }): ReactElement {
  const query = useOperation(getAgent, { params: { id } })
  return (
    <Page>
      {query.error && !query.data && <PageHeader back={BACK} title="Agent" />}
      <QueryState query={query}>{(agent) => <AgentDetail agent={agent} />}</QueryState>
    </Page>
  )
}
