'use client'

import { ChartColumn } from 'lucide-react'
import type { ReactElement } from 'react'
import { useMe, useOperation } from '@/components/queries/api'
import { AgentFilter } from '@/components/shared/name-filters'
import { useUrlFilters } from '@/components/shared/url-filters'
import { EmptyState, Field, Options, Page, PageHeader, QueryState, Section, Select } from '@/components/ui'
import { getInsights } from '@/lib/contract/insights'
import { ByAgent, ByDay, Totals } from './figures'
import { Suggestions } from './suggestions'

const RANGES = [7, 14, 30, 90]
const DEFAULT_DAYS = 14

export function InsightsPage(): ReactElement {
  const { canAct } = useMe()
  const [{ agent_id: agentId = '', days: daysParam }, change] = useUrlFilters(['agent_id', 'days'])
  const days = RANGES.find((range) => range === Number(daysParam)) ?? DEFAULT_DAYS
  const query = { days, agent_id: agentId, time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone }
  const insights = useOperation(getInsights, { query }, { live: false, keepPrevious: true })
  const filters = (
    <>
      <AgentFilter any="All agents" className="w-40" value={agentId} onChange={(agent_id) => change({ agent_id })} />
      <Field label="Time range">
        <Select value={days} onChange={(event) => change({ days: event.target.value })}>
          <Options of={RANGES.map((range) => [range, `Last ${range} days`])} />
        </Select>
      </Field>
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
