'use client'

import { ScrollText } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useList } from '@/components/queries/api'
import { Card, EmptyState, PagedList, RevealedText, Section } from '@/components/ui'
import { type AuditFilterInput, listEvents } from '@/lib/contract/audit'
import { EventRow } from './event-row'
import { ClearFilters, type FilterProps, TrailFilters } from './trail-filters'

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' })
const ROWS_ON_A_PHONE = 15

/** The events that match, newest first. One session reads as a timeline, from its start. */
export function Trail(props: FilterProps): ReactElement {
  const { session } = props.filters
  const filtered = Object.keys(props.filters).length > 0
  const [limit] = useState(() => (matchMedia('(width < 40rem)').matches ? ROWS_ON_A_PHONE : undefined))
  const events = useList(
    listEvents,
    {
      query: { ...(props.filters as AuditFilterInput), order: session ? 'oldest' : 'newest', limit },
    },
    { keepPrevious: props.filters.q !== undefined },
  )
  const title = filtered ? 'Matching events' : 'All events'
  const nothing = filtered ? 'No events match these filters' : 'Nothing has happened yet'
  return (
    <>
      <TrailFilters {...props} />
      <Section
        title={session ? <RevealedText text={`Timeline of session ${session}`} /> : title}
        actions={filtered && <ClearFilters {...props} />}
      >
        <PagedList query={events} empty={<EmptyState icon={ScrollText} title={nothing} />}>
          {(rows) => (
            <Card flush className="overflow-clip">
              <ol aria-label="Events" className={session ? undefined : 'divide-y'}>
                {rows.map((event, index) => {
                  const [day, previous] = [DAY.format(new Date(event.at)), rows[index - 1]]
                  return (
                    <li key={event.id}>
                      {(!previous || DAY.format(new Date(previous.at)) !== day) && (
                        <h3 className="border-b bg-subtle px-4 py-1.5 font-medium text-muted text-xs">{day}</h3>
                      )}
                      <EventRow event={event} timeline={session !== undefined} />
                    </li>
                  )
                })}
              </ol>
            </Card>
          )}
        </PagedList>
      </Section>
    </>
  )
}
