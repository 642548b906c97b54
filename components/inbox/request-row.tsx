'use client'

import { clsx } from 'clsx'
import { type MouseEvent, memo, type ReactElement } from 'react'
import { useRequest } from '@/components/queries/requests'
import { useTimeLeft } from '@/components/request/deadline'
import { RequestIcon } from '@/components/request/request-icon'
import { Badge, formatDuration, RelativeTime, RevealedText, useClock } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { shorten } from '@/lib/core/wording/clip'
import { describeOutcome, KIND_LABELS, REASON_LABELS, ROUTE_WORDS, titleOf } from '@/lib/core/wording/request-words'
import { gistOf, sessionOf } from '@/lib/core/wording/session-words'

/** Enough to tell sessions apart, with room left for how the request stands. */
const TASK_LENGTH = 32

export const rowId = (id: string): string => `row-${id}`

type RowProps = {
  request: BeckonRequest
  gone: boolean
  href: string
  current: boolean
  /** The list is one stop for Tab: its current row, or else its first. */
  tabStop: boolean
  compact: boolean
  /** Undefined where requests cannot be selected. */
  checked: boolean | undefined
  selecting: boolean
  onOpen: (id: string) => void
  onCheck: (id: string, extend: boolean) => void
}

/** How long the agent has waited, and the time left once that is short. */
function Waiting({ request }: { request: BeckonRequest }): ReactElement {
  const { left, soon } = useTimeLeft(request)
  const waited = useClock((now) => {
    const ms = now - Date.parse(request.created_at)
    return ms < 60_000 ? '<1 min' : formatDuration(ms)
  })
  return (
    <>
      <span className="sr-only">waiting </span>
      {waited}
      {soon && <span className="font-medium text-warning"> · {left} left</span>}
    </>
  )
}

function standing(request: BeckonRequest): string {
  const { status, viewer, route_reason, reason, approvals, approvals_required } = request
  if (status !== 'pending') return describeOutcome(request)
  if (viewer?.snoozed_until) return 'Snoozed'
  if (approvals_required > 1) return `${approvals.length} of ${approvals_required} approvals`
  // "Your agent" is the usual case, so the reason is shown instead. The icon and badge already show "irreversible".
  if (route_reason === 'owner' && reason && reason !== 'irreversible') return REASON_LABELS[reason]
  return viewer?.mine || route_reason === 'nobody_qualified' ? ROUTE_WORDS[route_reason][0] : 'With someone else'
}

/** A session that has told its task or branch says more than the kind does, which the icon shows too. */
function aboutLine(request: BeckonRequest): string {
  const { kind, agent, from_session, context } = request
  if (kind === 'turn') return [agent.name, gistOf(context ?? '')].filter(Boolean).join(' · ')
  if (from_session?.title || from_session?.branch) {
    // Beside a task there is no room for what is true of nearly every row.
    const unusual = [standing(request)].filter((words) => words !== ROUTE_WORDS.owner[0])
    const parts = [shorten(sessionOf(request) ?? '', TASK_LENGTH), ...unusual]
    return [...(request.status === 'pending' ? parts : parts.reverse()), agent.name].join(' · ')
  }
  return [agent.name, sessionOf(request), KIND_LABELS[kind], standing(request)].filter(Boolean).join(' · ')
}

function Lines({ request, compact }: Pick<RowProps, 'request' | 'compact'>): ReactElement {
  const { status, risk_level, urgency } = request
  return (
    <>
      <span className="flex items-baseline gap-3">
        <span className={clsx('min-w-0 flex-1 truncate', status === 'pending' && 'font-medium')}>
          <RevealedText text={titleOf(request).slice(0, 200)} />
        </span>
        <span className="shrink-0 text-muted text-xs tabular-nums">
          {request.settled_at ? <RelativeTime time={request.settled_at} /> : <Waiting request={request} />}
        </span>
      </span>
      <span className={clsx('flex h-5 items-center gap-1.5 text-muted text-xs', compact && 'sr-only')}>
        <span className="min-w-0 flex-1 truncate">
          <RevealedText text={aboutLine(request)} />
        </span>
        {status === 'pending' && urgency === 'high' && risk_level !== 'high' && <Badge tone="warning">Urgent</Badge>}
        {status === 'pending' && risk_level === 'high' && <Badge tone="danger">High risk</Badge>}
      </span>
    </>
  )
}

export const RequestRow = memo(function RequestRow(props: RowProps): ReactElement {
  const { gone, href, current, tabStop, compact, checked, selecting, onOpen, onCheck } = props
  const request = useRequest(props.request.id, gone ? undefined : props.request).data ?? props.request
  const checkable = checked !== undefined && !gone
  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return
    event.preventDefault()
    onOpen(request.id)
  }
  return (
    <div className="group relative">
      <a
        id={rowId(request.id)}
        href={href}
        onClick={open}
        tabIndex={tabStop ? 0 : -1}
        aria-current={current || undefined}
        className={clsx(
          'flex scroll-my-8 flex-col justify-center rounded-lg pr-3 pl-9 -outline-offset-2 touch:h-16 touch:pl-11',
          compact ? 'h-10' : 'h-14',
          current ? 'md:bg-accent-soft' : 'group-hover:bg-subtle',
          gone && 'text-muted',
        )}
      >
        <Lines request={request} compact={compact} />
      </a>
      <span
        className={clsx(
          'pointer-events-none absolute top-0 left-0 grid h-9 w-9 place-items-center touch:size-11',
          compact && 'h-10 touch:h-16',
        )}
      >
        <RequestIcon
          request={request}
          className={clsx(checkable && (selecting ? 'invisible' : 'group-hover:invisible'))}
        />
        {checkable && (
          <label
            className={clsx(
              'pointer-events-auto absolute inset-0 place-items-center',
              selecting ? 'grid' : 'hidden group-hover:grid',
            )}
          >
            <input
              type="checkbox"
              aria-label={`Select: ${request.question.slice(0, 200)}`}
              tabIndex={tabStop ? 0 : -1}
              checked={checked}
              onChange={(event) => onCheck(request.id, (event.nativeEvent as PointerEvent).shiftKey)}
              className="size-4"
            />
          </label>
        )}
      </span>
    </div>
  )
})
