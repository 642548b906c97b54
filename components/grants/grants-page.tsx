'use client'

import { Bot, History, Plus } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useList, useMe, useOperation } from '@/components/queries/api'
import { useAgents, WHOLE_LIST } from '@/components/queries/team'
import { AgentFilter } from '@/components/shared/name-filters'
import { useUrlFilters } from '@/components/shared/url-filters'
import {
  Button,
  ButtonLink,
  EmptyState,
  ErrorState,
  LoadMore,
  Page,
  PagedList,
  PageHeader,
  Skeleton,
  Tabs,
} from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import { listGrants } from '@/lib/contract/grants'
import { listSessions } from '@/lib/contract/session-operations'
import { getTeam } from '@/lib/contract/team'
import { AgentGrants } from './agent-grants'
import { GrantTable } from './grant-table'
import { NewGrantDialog } from './new-grant-dialog'
import { RevokeAll } from './revoke-all'

function InForce({ agentId }: { agentId: string | undefined }): ReactElement {
  const query = { ...WHOLE_LIST.query, agent_id: agentId }
  const agents = useAgents()
  const grants = useList(listGrants, { query: { ...query, status: 'active' } })
  const sessions = useList(listSessions, { query })
  const team = useOperation(getTeam, {})
  if (!agents.data || !grants.data || !sessions.data || !team.data) {
    const failed = [agents, grants, sessions, team].find(({ error }) => error)
    return failed?.error ? <ErrorState error={failed.error} onRetry={failed.refetch} /> : <Skeleton />
  }
  const holders = new Set(grants.data.map((grant) => grant.agent_id))
  const rank = ({ id, live_sessions }: Agent): number => (holders.has(id) ? 0 : live_sessions > 0 ? 1 : 2)
  const shown = agents.data
    .filter(({ id }) => !agentId || id === agentId)
    .toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
  if (shown.length === 0)
    return (
      <EmptyState
        icon={Bot}
        title={agentId ? 'There is no such agent' : 'No agents yet'}
        action={<ButtonLink href="/agents">Go to agents</ButtonLink>}
      >
        Once an agent is connected, this page shows what it may do without asking.
      </EmptyState>
    )
  return (
    <>
      {shown.map((agent) => (
        <AgentGrants
          key={agent.id}
          agent={{ ...agent, paused: agent.paused || team.data.paused }}
          grants={grants.data.filter((grant) => grant.agent_id === agent.id)}
          sessions={sessions.data.filter((session) => session.agent.id === agent.id)}
          complete={!grants.hasNextPage}
        />
      ))}
      <LoadMore query={[grants, sessions].find((list) => list.hasNextPage) ?? agents} />
    </>
  )
}

function Ended({ agentId }: { agentId: string | undefined }): ReactElement {
  const grants = useList(listGrants, { query: { agent_id: agentId, status: 'ended' } })
  const empty = (
    <EmptyState icon={History} title="No grant has ended">
      Grants come here once they are used up, expired or revoked.
    </EmptyState>
  )
  return (
    <PagedList query={grants} empty={empty}>
      {(rows) => <GrantTable label="Ended grants" grants={rows} />}
    </PagedList>
  )
}

export function GrantsPage(): ReactElement {
  const { canAct } = useMe()
  const [{ agent_id: agentId, status }, change] = useUrlFilters(['agent_id', 'status'])
  const hasAgents = useAgents().data?.length !== 0
  const [granting, setGranting] = useState(false)
  const ended = status === 'ended'
  const hrefFor = (parts: Record<string, string>): string =>
    `/grants?${new URLSearchParams({ ...(agentId && { agent_id: agentId }), ...parts })}`
  return (
    <Page>
      <PageHeader
        title="Grants"
        description="What each agent may do right now without asking. Running a program inside the sandbox takes no grant. Revoking takes effect at its next call."
        actions={
          canAct &&
          hasAgents && (
            <>
              {!agentId && <RevokeAll />}
              <Button variant="primary" icon={Plus} onClick={() => setGranting(true)}>
                Grant in advance
              </Button>
            </>
          )
        }
      />
      <Tabs
        label="Grants"
        tabs={[
          { href: hrefFor({}), label: 'In force', current: !ended },
          { href: hrefFor({ status: 'ended' }), label: 'Ended', current: ended },
        ]}
      />
      <AgentFilter className="sm:w-64" value={agentId} onChange={(agent_id) => change({ agent_id })} />
      {ended ? <Ended agentId={agentId} /> : <InForce agentId={agentId} />}
      {granting && <NewGrantDialog agentId={agentId} onClose={() => setGranting(false)} />}
    </Page>
  )
}
