import Link from 'next/link'
import type { ReactElement } from 'react'
import { BarChart, type Series } from '@/components/charts/bar-chart'
import { Card, type Column, formatDuration, RevealedText, Table } from '@/components/ui'
import type { Figures, Insights } from '@/lib/contract/insights'

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' })
const SECONDS = { unit: ' s', ms: 1000 }
const LONGER_UNITS = [
  { unit: ' h', ms: 3_600_000 },
  { unit: ' min', ms: 60_000 },
]

const count = (value: number | null): string => value?.toLocaleString() ?? '–'
const duration = (ms: number | null): string => (ms === null ? '–' : formatDuration(ms))

export function Totals({ total }: { total: Figures }): ReactElement {
  const { saved_by_grants, saved_by_levels, saved_by_memory, p90_answer_ms } = total
  const tiles = [
    [
      'Interruptions per 100 calls',
      count(total.interruptions_per_100_calls),
      `Interruptions ${count(total.interruptions)}, calls ${count(total.calls)}`,
    ],
    [
      'Prompts saved',
      count(saved_by_grants + saved_by_levels + saved_by_memory),
      `Grants ${count(saved_by_grants)}, levels ${count(saved_by_levels)}, memory ${count(saved_by_memory)}`,
    ],
    [
      'Median time to answer',
      duration(total.median_answer_ms),
      p90_answer_ms === null ? 'Nothing decided yet' : `9 in 10 within ${duration(p90_answer_ms)}`,
    ],
    ['Expiries', count(total.expiries), 'Nobody decided in time'],
  ]
  return (
    <dl className="grid @3xl:grid-cols-4 grid-cols-2 gap-3">
      {tiles.map(([label, value, note]) => (
        <Card key={label} className="row-span-3 grid grid-rows-subgrid gap-1">
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="font-semibold text-2xl tabular-nums tracking-tight">{value}</dd>
          <dd className="text-muted text-xs">{note}</dd>
        </Card>
      ))}
    </dl>
  )
}

type Chart = { title: string; series: Series<Figures>[]; unit?: string }

function chartsOf(days: Figures[]): Chart[] {
  const longest = Math.max(...days.map((day) => day.median_answer_ms ?? 0))
  const { unit, ms } = LONGER_UNITS.find((each) => longest >= 2 * each.ms) ?? SECONDS
  return [
    {
      title: 'Interruptions per 100 calls',
      series: [{ name: 'Per 100 calls', colour: 'text-accent', value: (day) => day.interruptions_per_100_calls }],
    },
    {
      title: 'Prompts saved',
      series: [
        { name: 'Grants', colour: 'text-accent', value: (day) => day.saved_by_grants },
        { name: 'Levels', colour: 'text-control', value: (day) => day.saved_by_levels },
        { name: 'Memory', colour: 'text-success', value: (day) => day.saved_by_memory },
      ],
    },
    {
      title: 'Median time to answer',
      unit,
      series: [
        { name: 'Median', colour: 'text-accent', value: (day) => day.median_answer_ms && day.median_answer_ms / ms },
      ],
    },
    {
      title: 'Interruptions and expiries',
      series: [
        { name: 'Not expired', colour: 'text-accent', value: (day) => day.interruptions - day.expiries },
        { name: 'Expired', colour: 'text-warning', value: (day) => day.expiries },
      ],
    },
  ]
}

export function ByDay({ days }: { days: Insights['by_day'] }): ReactElement {
  const points = days.map((figures) => ({ ...figures, at: figures.day }))
  return (
    <div className="grid @3xl:grid-cols-2 items-start gap-3">
      {chartsOf(days).map((chart) => (
        <Card key={chart.title} className="pb-2">
          <BarChart<(typeof points)[number]> {...chart} points={points} label={({ at }) => DAY.format(new Date(at))} />
        </Card>
      ))}
    </div>
  )
}

type Row = Insights['by_agent'][number]
const figure = (header: string, cell: (row: Row) => string): Column<Row> => ({
  header,
  cell,
  align: 'right',
  className: 'tabular-nums',
})

const COLUMNS: Column<Row>[] = [
  {
    header: 'Agent',
    cell: ({ agent }) => (
      <Link href={`/agents/${agent.id}`} className="font-medium hover:underline">
        <RevealedText text={agent.name} />
      </Link>
    ),
  },
  figure('Calls', (row) => count(row.calls)),
  figure('Interruptions', (row) => count(row.interruptions)),
  figure('Per 100 calls', (row) => count(row.interruptions_per_100_calls)),
  figure('Saved by grants', (row) => count(row.saved_by_grants)),
  figure('Saved by level', (row) => count(row.saved_by_levels)),
  figure('Saved by memory', (row) => count(row.saved_by_memory)),
  figure('Time to answer', (row) => duration(row.median_answer_ms)),
  figure('Expiries', (row) => count(row.expiries)),
]

export function ByAgent({ rows }: { rows: Row[] }): ReactElement {
  return <Table label="By agent" columns={COLUMNS} rows={rows} rowKey={({ agent }) => agent.id} />
}
