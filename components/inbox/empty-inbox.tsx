'use client'

import { Archive, CheckCheck, SearchX } from 'lucide-react'
import Link from 'next/link'
import type { ReactElement } from 'react'
import { useMe, useOperation } from '@/components/queries/api'
import { useRequestCounts } from '@/components/queries/requests'
import { useAgents } from '@/components/queries/team'
import { Button, EmptyState, QueryState, RelativeTime } from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import { listGrants } from '@/lib/contract/grants'
import { plural } from '@/lib/core/wording/grammar'
import { useFilterWords } from './filter-panel'
import { isQueue } from './filters'
import { FirstRun } from './first-run'
import type { Selection } from './use-selection'

const GRANTS_COUNTED = 50

function AllDone({ selection, lastSeen }: { selection: Selection; lastSeen: Agent | undefined }): ReactElement {
  const counts = useRequestCounts()
  const grants = useOperation(listGrants, { query: { status: 'active', limit: GRANTS_COUNTED } }).data
  const others = counts ? counts.all - counts.mine : 0
  const actions = (
    <>
      {others > 0 && <Button onClick={() => selection.setFilters({ view: 'all' })}>See {others} with others</Button>}
      {counts && counts.snoozed > 0 && (
        <Button onClick={() => selection.setFilters({ view: 'all', status: 'snoozed' })}>
          See {counts.snoozed} snoozed
        </Button>
      )}
    </>
  )
  return (
    <EmptyState icon={CheckCheck} title="Nothing needs you" action={actions}>
      {lastSeen?.last_seen_at && (
        <p>
          {lastSeen.name} was last seen <RelativeTime time={lastSeen.last_seen_at} />.
        </p>
      )}
      {grants && (
        <Link href="/grants" className="link leading-6">
          {grants.next_cursor && 'More than '}
          {grants.items.length === 0 ? 'No active grants' : plural(grants.items.length, 'active grant')}
        </Link>
      )}
    </EmptyState>
  )
}

/** Why the list has no rows, and what to do next. */
export function EmptyInbox({ selection }: { selection: Selection }): ReactElement {
  const { filters, setFilters } = selection
  const { canAct } = useMe()
  const agents = useAgents()
  const narrowing = [...(filters.q ? [`“${filters.q}”`] : []), ...useFilterWords(filters).map(({ words }) => words)]
  if (narrowing.length > 0) {
    const clear = (): void => setFilters({ view: filters.view, status: isQueue(filters) ? undefined : 'settled' })
    return (
      <EmptyState icon={SearchX} title="No request matches" action={<Button onClick={clear}>Clear the filters</Button>}>
        {narrowing.join(', ')}
      </EmptyState>
    )
  }
  if (!isQueue(filters)) {
    return (
      <EmptyState icon={Archive} title="Nothing is settled yet">
        Every decision stays here, and can be searched.
      </EmptyState>
    )
  }
  return (
    <QueryState query={agents}>
      {(items) => {
        // The test request's agent has no key, so the way to connect a real one stays in view after it.
        const [lastSeen] = items
          .filter((agent) => agent.last_seen_at && agent.key_hint)
          .toSorted((a, b) => `${b.last_seen_at}`.localeCompare(`${a.last_seen_at}`))
        return canAct && !lastSeen ? (
          <FirstRun onSent={selection.open} />
        ) : (
          <AllDone selection={selection} lastSeen={lastSeen} />
        )
      }}
    </QueryState>
  )
}
