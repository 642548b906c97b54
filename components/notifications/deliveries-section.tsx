'use client'

import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useList } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import {
  Badge,
  Card,
  type Column,
  Options,
  PagedTable,
  RelativeTime,
  RevealedText,
  Section,
  Select,
  type Tone,
} from '@/components/ui'
import { type Delivery, listDeliveries, retryDelivery } from '@/lib/contract/channels'
import { labelEventType } from '@/lib/core/wording/event-words'

const STATUSES: Record<Delivery['status'], [label: string, tone: Tone]> = {
  sent: ['Sent', 'success'],
  pending: ['Waiting', 'warning'],
  failed: ['Failed', 'danger'],
  skipped: ['No longer needed', 'neutral'],
}

function Event({ type, request_id }: Delivery): ReactElement {
  const label = type === 'channel.test' ? 'Test' : labelEventType(type)
  if (!request_id) return <span className="font-medium">{label}</span>
  return (
    <Link href={`/requests/${request_id}`} className="font-medium text-accent-ink hover:underline">
      {label}
    </Link>
  )
}

function Destination({ channel_name, to }: Delivery): ReactElement {
  return (
    <>
      <RevealedText text={channel_name} />
      {to.length > 0 && <p className="text-muted text-xs">To {to.join(', ')}</p>}
    </>
  )
}

function Outcome({ id, type, status, error, attempts, next_attempt_at }: Delivery): ReactElement {
  const canAdminister = useCanAdminister()
  const [label, tone] = STATUSES[status]
  return (
    <div className="flex flex-col items-start gap-1">
      <Badge tone={tone}>{label}</Badge>
      {error && (
        <p className="max-w-64 text-muted text-xs">
          {error} {attempts > 1 && `Tried ${attempts} times. `}
          {next_attempt_at && (
            <>
              Next try <RelativeTime time={next_attempt_at} />.
            </>
          )}
        </p>
      )}
      {error && canAdminister && type !== 'channel.test' && (
        <ActionButton size="sm" operation={retryDelivery} input={{ params: { id } }}>
          Retry now
        </ActionButton>
      )}
    </div>
  )
}

const COLUMNS: Column<Delivery>[] = [
  { header: 'Event', cell: (delivery) => <Event {...delivery} /> },
  { header: 'Channel', className: 'wrap-anywhere', cell: (delivery) => <Destination {...delivery} /> },
  { header: 'Outcome', cell: (delivery) => <Outcome {...delivery} /> },
  {
    header: 'When',
    align: 'right',
    className: 'whitespace-nowrap text-muted',
    cell: ({ created_at }) => <RelativeTime time={created_at} />,
  },
]

export function DeliveriesSection(): ReactElement {
  const [status, setStatus] = useState<Delivery['status']>()
  const deliveries = useList(listDeliveries, { query: { status, limit: 20 } }, { keepPrevious: true })
  const filter = (
    <Select
      aria-label="Outcome"
      value={status ?? ''}
      onChange={({ target }) => setStatus((target.value || undefined) as typeof status)}
    >
      <option value="">Any outcome</option>
      <Options of={Object.entries(STATUSES).map(([value, [label]]) => [value, label])} />
    </Select>
  )
  return (
    <Section
      title="Deliveries"
      description="The last 14 days. A send that may yet work is retried by itself."
      actions={filter}
    >
      <PagedTable
        label="Deliveries"
        query={deliveries}
        columns={COLUMNS}
        empty={<Card className="text-muted">{status ? 'None with this outcome.' : 'Nothing has been sent yet.'}</Card>}
      />
    </Section>
  )
}
