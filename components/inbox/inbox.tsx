'use client'

import { clsx } from 'clsx'
import { CloudOff } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { type ReactElement, type ReactNode, use, useLayoutEffect, useRef } from 'react'
import { flushSync } from 'react-dom'
import { LostSinceContext } from '@/components/frame/banners'
import { useCommands } from '@/components/frame/shortcuts'
import { useRemoveFromQueues } from '@/components/queries/requests'
import { HEADING_ID } from '@/components/request/card-parts'
import { RequestCard } from '@/components/request/request-card'
import { useAim, useAimListener } from '@/components/request/use-aim'
import { returnPath } from '@/components/sessions/return-path'
import { useSeenTurns } from '@/components/sessions/use-seen-turns'
import { EmptyState, ErrorState, Notice, Skeleton } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { neighbour, type Row } from './arrange'
import { BulkBar } from './bulk-bar'
import { EmptyInbox } from './empty-inbox'
import { LIST_HEADING_ID, ListHeader } from './list-header'
import { RequestList } from './request-list'
import { rowId } from './request-row'
import { useChecks } from './use-checks'
import { type Rows, useRows } from './use-rows'
import { type Selection, useSelection } from './use-selection'

/** Focuses the first of these that is on the page and can take it. */
function focusFirst(...ids: string[]): void {
  for (const id of ids) {
    document.getElementById(id)?.focus()
    if (document.activeElement?.id === id) return
  }
}

type Moves = {
  open: (id: string) => void
  back: () => void
  toList: () => void
  advance: (from: BeckonRequest) => void
}

function useMoves(selection: Selection, rows: Row[]): Moves {
  const removeFromQueues = useRemoveFromQueues()
  const router = useRouter()
  // A decision is confirmed some time after it is sent, and by then the person may have moved on.
  const latest = useRef({ selection, rows })
  useLayoutEffect(() => {
    latest.current = { selection, rows }
  })
  const { id, isOpen, twoPanes } = selection
  const toList = (): void => focusFirst(rowId(id ?? ''), LIST_HEADING_ID)

  function step(direction: 1 | -1): void {
    const next = neighbour(rows, id, direction)?.id
    if (!next) return
    flushSync(() => (isOpen || twoPanes ? selection.open(next) : selection.mark(next)))
    focusFirst(rowId(next), HEADING_ID)
  }
  function open(next: string): void {
    flushSync(() => selection.open(next))
    focusFirst(HEADING_ID)
  }
  function leave(): boolean {
    const path = returnPath()
    if (path) router.replace(path)
    return path !== undefined
  }
  function back(): void {
    if (leave()) return
    if (id && !twoPanes) {
      flushSync(() => {
        selection.open(undefined)
        selection.mark(id)
      })
    }
    toList()
  }
  function advance(from: BeckonRequest): void {
    const { selection, rows } = latest.current
    removeFromQueues(from)
    if (selection.id !== from.id || leave()) return
    const waiting = rows.filter(({ request }) => request.status === 'pending' || request.id === from.id)
    const next = neighbour(waiting, from.id, 1) ?? neighbour(waiting, from.id, -1)
    flushSync(() => selection.open(next?.id, { byItself: true }))
    focusFirst(HEADING_ID, LIST_HEADING_ID)
  }
  useCommands([
    { label: 'Next request', keys: ['J', 'ArrowDown'], run: () => step(1) },
    { label: 'Previous request', keys: ['K', 'ArrowUp'], run: () => step(-1) },
    { label: 'Open', keys: ['Enter'], run: () => id && open(id) },
    { label: 'Go back', keys: ['Escape'], priority: -2, run: back },
  ])
  return { open, back, toList, advance }
}

/** In place of the rows. Only a list that has just been read may say that it is empty. */
function NoRows({ list, selection }: Pick<Rows, 'list'> & { selection: Selection }): ReactNode {
  const offline = use(LostSinceContext) !== null
  if (list.error) return <ErrorState title="The inbox could not be loaded" error={list.error} onRetry={list.refetch} />
  if (!list.data || list.isPlaceholderData) return <Skeleton />
  if (!offline) return <EmptyInbox selection={selection} />
  return (
    <EmptyState icon={CloudOff} title="Not connected">
      Requests may be waiting. They will show when the connection is back.
    </EmptyState>
  )
}

function StrayKeys(): ReactNode {
  if (!useAim(({ keys }) => keys === 'caught')) return null
  return (
    <div className="pointer-events-none fixed inset-x-3 bottom-20 z-40 mx-auto max-w-md rounded-lg bg-raised shadow-pop">
      <Notice role="alert" tone="warning" title="That request is no longer open">
        What you type is ignored, so that it decides nothing else. Press Esc or click to go on.
      </Notice>
    </div>
  )
}

export function Inbox(): ReactElement {
  useAimListener()
  const selection = useSelection()
  const { id, isOpen, twoPanes } = selection
  const arranged = useRows(selection.filters, isOpen ? id : undefined)
  const { rows, list } = arranged
  const checks = useChecks(rows, selection)
  const moves = useMoves(selection, rows)
  useSeenTurns(rows.flatMap(({ request }) => (request.kind === 'turn' ? request.id : [])))

  // Beside the list there is always a card. Once chosen it stays, whatever arrives above it.
  const first = neighbour(rows, undefined, 1)
  if (!id && twoPanes && first && !list.isPlaceholderData) selection.mark(first.id)

  function finishBulk(): void {
    flushSync(() => {
      checks.setSelecting(false)
      selection.open(undefined)
    })
    focusFirst(HEADING_ID, LIST_HEADING_ID)
  }
  const noRows = <NoRows list={list} selection={selection} />
  return (
    <div data-panes className="flex min-h-0 flex-1">
      <div
        className={clsx(
          'flex min-w-0 wide:w-90 flex-col max-md:flex-1 md:w-75 md:shrink-0 md:border-r',
          isOpen && 'max-md:hidden',
        )}
      >
        <ListHeader selection={selection} rows={rows} checks={checks} onLeaveSearch={moves.toList} />
        <div className="relative min-h-0 flex-1 overflow-y-auto">
          {rows.length > 0 && <RequestList {...arranged} selection={selection} checks={checks} onOpen={moves.open} />}
          {rows.length === 0 && (!twoPanes || (isOpen && !list.data)) && noRows}
        </div>
        {checks.selecting && <BulkBar checks={checks} onDone={finishBulk} />}
      </div>
      <StrayKeys />
      {isOpen && !twoPanes && <h1 className="sr-only">Request</h1>}
      {id && isOpen && (
        <RequestCard
          key={id}
          id={id}
          listed={rows.find(({ request, gone }) => request.id === id && !gone)?.request}
          byItself={selection.byItself}
          onBack={moves.back}
          onDone={moves.advance}
        />
      )}
      {!isOpen && twoPanes && (
        <div className="grid min-w-0 flex-1 grid-cols-1 items-center overflow-y-auto">{noRows}</div>
      )}
    </div>
  )
}
