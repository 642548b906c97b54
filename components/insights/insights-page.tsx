'use client'

import { ChartColumn } from 'lucide-react'
import type { ReactElement } from 'react'
import { useUrlFilters } from '@/components/shared/url-filters'
import { EmptyState, Page, PageHeader, QueryState, Section, Select } from '@/components/ui'
import { listAgents } from '@/lib/contract/agents'
import { getInsights } from '@/lib/contract/insights'
import { useMe, useOperation } from '@/lib/queries/api'
import { ByAgent, ByDay, Totals } from './figures'
import { Suggestions } from './suggestions'

const RANGES = [7, 14, 30, 90]
const DEFAULT_DAYS = 14

export function InsightsPage(): ReactElement {
  const { canAct } = useMe()
  const [{ agent_id: agentId = '', days: daysParam }, change] = useUrlFilters(['agent_id', 'days'])
  const days = RANGES.find((range) => range === Number(daysParam)) ?? DEFAULT_DAYS
  const agents = useOperation(listAgents, { query: { limit: 1000 } }, { live: false }).data?.items ?? []
  const query = { days, agent_id: agentId, utc_offset_minutes: -new Date().getTimezoneOffset() }
  const insights = useOperation(getInsights, { query }, { live: false, keepPrevious: true })
  const filters = (
    <>
      <Select
        aria-label="Agent"
        className="w-40"
        value={agentId}
        onChange={(event) => change({ agent_id: event.target.value })}
      >
        <option value="">All agents</option>
        {agents.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      <Select aria-label="Time range" value={days} onChange={(event) => change({ days: event.target.value })}>
        {RANGES.map((range) => (
          <option key={range} value={range}>
            Last {range} days
          </option>
        ))}
      </Select>
    </>
  )
  return (
    <Page>
      <PageHeader
        title="Insights"
        description="How much attention agents took, and how much was saved."
        actions={filters}
      />
      <QueryState query={insights}>
        {({ total, by_day, by_agent }) =>
          by_agent.length === 0 ? (
            <EmptyState icon={ChartColumn} title={`No calls or requests in the last ${days} days`}>
              Figures appear once an agent asks something or puts a call to the gate.
            </EmptyState>
          ) : (
            <div className="@container flex flex-col gap-6">
              <Totals total={total} />
              {canAct && <Suggestions agentId={agentId} />}
              <Section title="By day">
                <ByDay days={by_day} />
              </Section>
              <Section title="By agent">
                <ByAgent rows={by_agent} />
              </Section>
            </div>
          )
        }
      </QueryState>
    </Page>
  )
}
