'use client'

import { History } from 'lucide-react'
import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { useOperation } from '@/components/queries/api'
import { LevelBadge, ScopeList } from '@/components/shared'
import { GrantScopes } from '@/components/shared/grant-scopes'
import { fromLocalInput, toLocalInput } from '@/components/shared/local-time'
import { AgentFilter } from '@/components/shared/name-filters'
import { useUrlFilters } from '@/components/shared/url-filters'
import {
  Card,
  type Column,
  EmptyState,
  Fact,
  Facts,
  formatDateTime,
  QueryState,
  RevealedText,
  Section,
  Table,
} from '@/components/ui'
import { type GrantThen, getMoment, type Moment } from '@/lib/contract/audit'
import { describeSigners, describeUses } from '@/lib/core/wording/grant-words'
import { LEVEL_MEANINGS } from '@/lib/core/wording/level-words'
import { TypedFilter } from './typed-filter'

type Standing = NonNullable<Moment['standing']>

const columnsFor = (standing: Standing): Column<GrantThen>[] => [
  { header: 'Covered', cell: (grant) => <GrantScopes grant={grant} agent={standing} /> },
  { header: 'Until', cell: ({ expires_at }) => formatDateTime(expires_at) },
  { header: 'Uses by then', cell: describeUses },
  {
    header: 'Granted by',
    cell: ({ granted_by, receipt_id }) =>
      receipt_id ? (
        <Link href={`/receipts/${receipt_id}`} prefetch={false} className="link">
          {describeSigners(granted_by)}
        </Link>
      ) : (
        describeSigners(granted_by)
      ),
  },
]

function describeUnasked({ key_revoked, paused, level }: Standing): string {
  if (key_revoked) return 'Nothing: its key was revoked.'
  return paused ? 'Nothing: it was paused.' : LEVEL_MEANINGS[level]
}

function Answer({ agent, at, standing, grants }: Moment): ReactElement {
  if (!standing) return <EmptyState icon={History} title={`${agent.name} did not exist yet on ${formatDateTime(at)}`} />
  const { level, pinned, policy, owner } = standing
  return (
    <>
      <Section
        title={`${agent.name} on ${formatDateTime(at)}`}
        description="Tool rules, which can forbid a tool or change its scopes and risk, are not replayed here."
      >
        <Card>
          <Facts>
            <Fact label="Level">
              <LevelBadge level={level} pinned={pinned} />
            </Fact>
            <Fact label="With no grant">{describeUnasked(standing)}</Fact>
            <Fact label="Owner’s authority">
              <p className="mb-1">{owner.name}</p>
              <ScopeList scopes={owner.authority} />
            </Fact>
            <Fact label="Sensitive paths">
              <RevealedText text={policy.sensitive_paths.join(', ') || 'None'} />
            </Fact>
            <Fact label="On a timeout">
              {policy.on_timeout === 'deny'
                ? 'Silence approved nothing.'
                : 'Silence could approve a low or medium urgency action.'}
            </Fact>
          </Facts>
        </Card>
      </Section>
      <Section title="Grants in force then">
        {grants.length > 0 ? (
          <Table label="Grants in force then" columns={columnsFor(standing)} rows={grants} />
        ) : (
          <p className="text-muted">It held no grants.</p>
        )}
      </Section>
    </>
  )
}

export function MomentView(): ReactElement {
  const [opened] = useState(() => new Date().toISOString())
  const [{ agent_id = '', at = opened }, change] = useUrlFilters(['agent_id', 'at'])
  const moment = useOperation(getMoment, { query: { agent_id, at } }, { enabled: agent_id !== '', live: false })
  return (
    <>
      <div className="grid max-w-xl gap-3 sm:grid-cols-2">
        <AgentFilter any="Choose…" value={agent_id} onChange={(id) => change({ agent_id: id, at })} />
        <TypedFilter
          label="Moment"
          type="datetime-local"
          step={1}
          value={toLocalInput(at)}
          onChange={(local) => change({ at: fromLocalInput(local) })}
        />
      </div>
      {agent_id ? (
        <QueryState query={moment}>{(data) => <Answer {...data} />}</QueryState>
      ) : (
        <EmptyState icon={History} title="Choose an agent and a moment">
          You will see its level, policy and grants as they stood then.
        </EmptyState>
      )}
    </>
  )
}
