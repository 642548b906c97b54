'use client'

import { ListChecks, ListFilter, Search, X } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { isComposing } from '@/components/frame/keys'
import { usePreference } from '@/components/frame/preferences'
import { useCommands } from '@/components/frame/shortcuts'
import { useMe } from '@/components/queries/api'
import { useRequestCounts } from '@/components/queries/requests'
import { Button, IconButton, Kbd } from '@/components/ui'
import type { Row } from './arrange'
import { FilterPanel, useFilterWords } from './filter-panel'
import { type Filters, inboxHref, isQueue } from './filters'
import type { Checks } from './use-checks'
import type { Selection } from './use-selection'

export const LIST_HEADING_ID = 'inbox-heading'
const TYPING_PAUSE_MS = 150

function Views({ filters, setFilters }: Selection): ReactElement {
  const counts = useRequestCounts()
  const queue = isQueue(filters)
  const views: { label: string; count?: number; current: boolean; to: Filters }[] = [
    {
      label: 'For me',
      count: counts?.mine,
      current: queue && filters.view !== 'all',
      to: { view: undefined, status: undefined },
    },
    {
      label: 'All',
      count: counts?.all,
      current: queue && filters.view === 'all',
      to: { view: 'all', status: undefined },
    },
    { label: 'Done', current: !queue, to: { view: 'all', status: 'settled' } },
  ]
  const offered = useMe().canAct ? views : views.slice(1)
  useCommands([
    ...offered.map(({ label, to }) => ({ group: 'Inbox', label: `Show: ${label}`, run: () => setFilters(to) })),
    { group: 'Inbox', label: 'Show: Snoozed', run: () => setFilters({ view: 'all', status: 'snoozed' }) },
  ])
  return (
    <nav aria-label="Views" className="flex gap-0.5">
      {offered.map(({ label, count, current, to }) => (
        <a
          key={label}
          href={inboxHref({ ...filters, ...to })}
          aria-current={current ? 'page' : undefined}
          onClick={(event) => {
            if (event.metaKey || event.ctrlKey) return
            event.preventDefault()
            setFilters({ ...filters, ...to })
          }}
          className="flex h-7 items-center gap-1 whitespace-nowrap rounded-md px-2 font-medium text-muted text-xs hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink touch:h-11 touch:min-w-11 touch:justify-center"
        >
          {label} {count ? <span className="font-normal text-muted tabular-nums">{count}</span> : null}
        </a>
      ))}
    </nav>
  )
}

function SearchBox({ selection, onLeave }: { selection: Selection; onLeave: () => void }): ReactElement {
  const { filters, setFilters } = selection
  const input = useRef<HTMLInputElement>(null)
  // What is typed and not yet searched for. Otherwise the box shows the address, so Back and "Clear" reach it.
  const [typed, setTyped] = useState<string>()
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined)
  function search(q: string): void {
    clearTimeout(pause.current)
    setFilters({ ...filters, q })
    setTyped(undefined)
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent) || !['Enter', 'ArrowDown', 'Escape'].includes(event.key)) return
    event.preventDefault()
    if (event.key === 'Escape' && filters.q) search('')
    onLeave()
  }
  useCommands([{ group: 'Inbox', label: 'Search', keys: ['/'], run: () => input.current?.select() }])
  return (
    <div className="relative flex min-w-0 flex-1 items-center text-muted">
      <Search aria-hidden className="pointer-events-none absolute left-2 size-4" />
      <input
        ref={input}
        type="search"
        aria-label="Search requests"
        placeholder="Search"
        maxLength={200}
        value={typed ?? filters.q ?? ''}
        onChange={({ target: { value } }) => {
          setTyped(value)
          clearTimeout(pause.current)
          pause.current = setTimeout(() => search(value), TYPING_PAUSE_MS)
        }}
        onBlur={() => typed !== undefined && search(typed)}
        onKeyDown={onKeyDown}
        className="peer h-8 w-full rounded-md bg-subtle pr-2 pl-8 text-ink -outline-offset-2! touch:h-11 touch:text-base"
      />
      <span
        aria-hidden
        className="pointer-events-none absolute right-2 flex peer-not-placeholder-shown:hidden peer-focus:hidden touch:hidden"
      >
        <Kbd keys="/" />
      </span>
    </div>
  )
}

type Props = { selection: Selection; rows: Row[]; checks: Checks; onLeaveSearch: () => void }

export function ListHeader({ selection, rows, checks, onLeaveSearch }: Props): ReactElement {
  const { filters, setFilters } = selection
  const [filtering, setFiltering] = useState(false)
  const [grouped, setGrouped] = usePreference('group-by-session')
  const active = useFilterWords(filters)
  const header = useRef<HTMLDivElement>(null)
  function openFilters(): void {
    flushSync(() => setFiltering(true))
    header.current?.querySelector('select')?.focus()
  }
  function closeFilters(): void {
    setFiltering(false)
    onLeaveSearch()
  }
  useCommands([
    { group: 'Inbox', label: 'Filter', keys: ['F'], run: openFilters },
    { label: 'Close the filters', keys: ['Escape'], priority: 1, disabled: !filtering, run: closeFilters },
    {
      group: 'Inbox',
      label: grouped ? 'Stop grouping by session' : 'Group by session',
      run: () => setGrouped(!grouped),
    },
  ])
  return (
    <div ref={header} className="shrink-0 space-y-1.5 border-b px-2 pb-2">
      <div className="mb-0 flex h-12 touch:h-14 items-center justify-between gap-2 pl-2">
        <h1 id={LIST_HEADING_ID} tabIndex={-1} className="font-semibold">
          Inbox
        </h1>
        <Views {...selection} />
      </div>
      <div className="flex items-center gap-1">
        <SearchBox selection={selection} onLeave={onLeaveSearch} />
        <IconButton
          icon={ListFilter}
          label="Filter"
          aria-expanded={filtering}
          onClick={() => setFiltering(!filtering)}
          className="aria-expanded:bg-hover"
        />
        {checks.available && (
          <IconButton
            icon={ListChecks}
            label="Select many"
            aria-pressed={checks.selecting}
            onClick={() => checks.setSelecting(!checks.selecting)}
            className="aria-pressed:bg-hover"
          />
        )}
      </div>
      {filtering && <FilterPanel filters={filters} rows={rows} onChange={setFilters} />}
      {!filtering && active.length > 0 && (
        <div className="flex flex-wrap gap-1">
          {active.map(({ name, words }) => (
            <Button
              key={name}
              size="sm"
              aria-label={`Remove the filter ${words}`}
              onClick={() => setFilters({ ...filters, [name]: undefined })}
            >
              <span className="truncate">{words}</span>
              <X aria-hidden className="size-3 shrink-0" />
            </Button>
          ))}
        </div>
      )}
    </div>
  )
}
