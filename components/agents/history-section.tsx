'use client'

import { ArrowRight } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { BarChart, type Series } from '@/components/charts/bar-chart'
import { LevelChart } from '@/components/charts/level-chart'
import { useOperation } from '@/components/queries/api'
import { LevelBadge } from '@/components/shared'
import { Button, Card, Options, QueryState, RelativeTime, RevealedText, Section, Select } from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import { type AgentHistory, getAgentHistory, type HistoryRange, type LevelChange } from '@/lib/contract/insights'
import { LEVEL_CAUSES } from '@/lib/core/wording/level-words'

const HOUR_MS = 3_600_000
const FIRST_CHANGES = 12
const RANGES: Record<HistoryRange, string> = {
  hour: 'Last hour',
  day: 'Last 24 hours',
  week: 'Last 7 days',
  month: 'Last 30 days',
}
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
})

const CALLS: Series<AgentHistory['calls'][number]>[] = [
  { name: 'Went through', colour: 'text-accent', value: (span) => span.unasked },
  { name: 'Asked a person', colour: 'text-warning', value: (span) => span.asked },
  { name: 'Denied unasked', colour: 'text-control', value: (span) => span.denied },
]

function Change({ change }: { change: LevelChange }): ReactElement {
  return (
    <li className="flex flex-wrap items-baseline gap-x-4 gap-y-1 px-4 py-2.5">
      <span className="flex w-56 items-center gap-1.5">
        <LevelBadge level={change.from} />
        <ArrowRight role="img" aria-hidden={false} aria-label="to" className="size-3.5 shrink-0 text-muted" />
        <LevelBadge level={change.to} pinned={change.pinned} />
      </span>
      <p className="wrap-anywhere min-w-0 flex-1 basis-56">
        <span className="font-medium">{LEVEL_CAUSES[change.cause]}</span>
        <span className="block text-muted text-xs">
          <RevealedText text={change.detail ?? ''} />
        </span>
      </p>
      <RelativeTime time={change.at} className="text-muted text-xs" />
    </li>
  )
}

function Changes({ changes, earlier_changes }: AgentHistory): ReactElement {
  const [all, setAll] = useState(false)
  if (changes.length === 0)
    return <p className="border-t px-4 py-3 text-muted">Its level did not change in this time.</p>
  const shown = changes.toReversed().slice(0, all ? undefined : FIRST_CHANGES)
  return (
    <div className="divide-y border-t">
      <ol aria-label="Changes of level" className="divide-y">
        {shown.map((change) => (
          <Change key={change.id} change={change} />
        ))}
      </ol>
      {shown.length < changes.length ? (
        <div className="p-2 text-center">
          <Button variant="ghost" onClick={() => setAll(true)}>
            Show earlier changes
          </Button>
        </div>
      ) : (
        earlier_changes > 0 && <p className="px-4 py-3 text-muted">The audit trail has {earlier_changes} more.</p>
      )}
    </div>
  )
}

export function HistorySection({ agent }: { agent: Agent }): ReactElement {
  const [range, setRange] = useState<HistoryRange>(() =>
    Date.now() - Date.parse(agent.created_at) < HOUR_MS ? 'hour' : 'day',
  )
  const query = useOperation(getAgentHistory, { params: { id: agent.id }, query: { range } }, { keepPrevious: true })
  const format = range === 'hour' ? TIME : DAY_AND_TIME
  const picker = (
    <Select aria-label="Time range" value={range} onChange={(event) => setRange(event.target.value as HistoryRange)}>
      <Options of={Object.entries(RANGES)} />
    </Select>
  )
  return (
    <Section
      title="History"
      description="Its level and calls over time, and the cause of each change."
      actions={picker}
    >
      <Card flush>
        <QueryState query={query}>
          {(history) => (
            <>
              <div className="space-y-7 p-4 pb-2">
                <LevelChart history={history} level={agent.level} since={agent.created_at} />
                <BarChart
                  title="Calls"
                  points={history.calls}
                  series={CALLS}
                  label={({ at }) => format.format(new Date(at))}
                />
              </div>
              <Changes {...history} />
            </>
          )}
        </QueryState>
      </Card>
    </Section>
  )
}
