'use client'

import { clsx } from 'clsx'
import { Ban, Check, ChevronsUpDown, CircleX, Dot, Hand, Info, type LucideIcon } from 'lucide-react'
import Link from 'next/link'
import { usePathname } from 'next/navigation'
import { type ReactElement, type ReactNode, useState } from 'react'
import { RequestIcon } from '@/components/request/request-icon'
import { Markdown, RelativeTime, RevealedText } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import type { TimelineItem } from '@/lib/contract/session-operations'
import { answerSchema } from '@/lib/core/forms/answer-schema'
import { describeValue } from '@/lib/core/forms/value-words'
import { shorten } from '@/lib/core/wording/clip'
import { describeOutcome, KIND_LABELS, titleOf } from '@/lib/core/wording/request-words'
import { cardHref } from './return-path'

/** Of a run of routine calls, this many of the last stay in view. */
const SHOWN_CALLS = 4
const LINE_LENGTH = 300
const TIME = 'shrink-0 text-muted text-xs tabular-nums'

function lookOf({ decision, outcome }: NonNullable<TimelineItem['call']>): [LucideIcon, string, string] {
  if (decision === 'deny') return [Ban, 'Refused', 'text-danger']
  if (decision === 'pending') return [Hand, 'Waiting', 'text-warning']
  if (outcome === 'failed') return [CircleX, 'Failed', 'text-danger']
  if (outcome === 'interrupted') return [Ban, 'Interrupted', 'text-muted']
  return outcome ? [Check, 'Succeeded', 'text-muted'] : [Dot, 'Allowed', 'text-muted']
}

function CallLine({ item: { call, text, at } }: { item: TimelineItem }): ReactNode {
  if (!call) return null
  const [Icon, label, colour] = lookOf(call)
  const trouble = call.decision === 'deny' ? call.reason : call.error
  return (
    <div className="flex items-baseline gap-2.5 px-3">
      <Icon
        role="img"
        aria-hidden={false}
        aria-label={label}
        className={clsx('mt-0.5 size-4 shrink-0 self-start', colour)}
      />
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="font-mono text-code text-muted">
          <RevealedText text={text ?? ''} />
        </p>
        {trouble && (
          <p className="text-danger text-xs">
            <RevealedText text={shorten(trouble, LINE_LENGTH)} />
          </p>
        )}
      </div>
      <RelativeTime time={at} className={clsx(TIME, 'max-sm:hidden')} />
    </div>
  )
}

function standing(request: BeckonRequest): string {
  const { status, result, viewer } = request
  if (!result) return viewer?.mine ? 'Waiting for you' : 'Waiting for someone else'
  const answer = status === 'answered' && describeValue(result.value, answerSchema(request))
  return [describeOutcome(request), answer, result.comment].filter(Boolean).join(' · ')
}

function RequestLine({ request, at }: { request: BeckonRequest; at: string }): ReactElement {
  const isPending = request.status === 'pending'
  const here = usePathname()
  return (
    <Link
      href={cardHref(request.id, here)}
      prefetch={false}
      className={clsx(
        'my-1.5 flex items-baseline gap-2.5 rounded-lg border px-2.75 py-2 transition',
        isPending ? 'border-warning/40 bg-warning-soft' : 'hover:bg-subtle',
      )}
    >
      <RequestIcon request={request} className="mt-0.5 self-start" />
      <span className="wrap-anywhere min-w-0 flex-1">
        <span className="block font-medium">
          <RevealedText text={shorten(titleOf(request), LINE_LENGTH)} />
        </span>
        <span className="text-muted text-xs">
          {KIND_LABELS[request.kind]} · <RevealedText text={shorten(standing(request), LINE_LENGTH)} />
        </span>
      </span>
      <RelativeTime time={at} className={TIME} />
    </Link>
  )
}

const SPEAKERS: Partial<Record<TimelineItem['type'], string>> = {
  prompt: 'Typed at the terminal',
  message: 'Sent from Beckon',
  progress: 'Progress',
  turn: 'Finished its turn',
}

function Words({ item: { type, text, at, status } }: { item: TimelineItem }): ReactElement {
  const isOwners = type === 'prompt' || type === 'message'
  return (
    <div className={clsx('my-3 space-y-1', isOwners ? 'ml-auto w-fit max-w-[85%]' : 'px-3')}>
      <p className={clsx('text-muted text-xs', isOwners && 'text-right')}>
        <span className="font-medium">{SPEAKERS[type]}</span> · <RelativeTime time={at} />
        {status && ` · ${status === 'queued' ? 'Not delivered yet' : 'Delivered'}`}
      </p>
      {text === null && <p className="text-muted italic">Only the agent’s owner can read this.</p>}
      {text && !isOwners && <Markdown text={text} />}
      {text && isOwners && (
        <p className="wrap-anywhere ml-auto w-fit whitespace-pre-wrap rounded-xl rounded-tr-sm bg-accent-soft px-3 py-2">
          <RevealedText text={text} />
        </p>
      )}
    </div>
  )
}

function Item({ item }: { item: TimelineItem }): ReactNode {
  const { type, call, request, text, status } = item
  if (type === 'notice') {
    return (
      <p className="wrap-anywhere flex gap-2.5 px-3 text-muted text-xs">
        <Info aria-hidden className="size-4 shrink-0" />
        <span>
          {status === 'delivered' ? 'Beckon told it' : 'Beckon has news for it'}
          {text && <RevealedText text={`: ${text.split('\n')[0]}`} />}
        </span>
      </p>
    )
  }
  if (!request) return call ? <CallLine item={item} /> : <Words item={item} />
  const showsCall = request.kind !== 'call' || call?.outcome === 'failed'
  return (
    <>
      <RequestLine request={request} at={item.at} />
      {showsCall && <CallLine item={item} />}
    </>
  )
}

const isRoutine = ({ call, request }: TimelineItem): boolean =>
  call?.decision === 'allow' && call.outcome !== 'failed' && !request

function Run({ items }: { items: TimelineItem[] }): ReactElement {
  const [open, setOpen] = useState(false)
  const folded = open || items.length <= SHOWN_CALLS + 1 ? 0 : items.length - SHOWN_CALLS
  return (
    <>
      {folded > 0 && (
        <li>
          <button
            type="button"
            onClick={() => setOpen(true)}
            className="flex min-h-6 items-center gap-2.5 px-3 text-muted text-xs hover:text-ink touch:min-h-11"
          >
            <ChevronsUpDown aria-hidden className="size-4" />
            Show {folded} earlier calls
          </button>
        </li>
      )}
      {items.slice(folded).map((item) => (
        <li key={item.id}>
          <Item item={item} />
        </li>
      ))}
    </>
  )
}

/** Oldest first, as a conversation reads. `items` come newest first. */
export function Timeline({ items }: { items: readonly TimelineItem[] }): ReactElement {
  const runs: TimelineItem[][] = []
  for (const item of items.toReversed()) {
    const run = runs.at(-1)
    if (run?.[0] && isRoutine(run[0]) && isRoutine(item)) run.push(item)
    else runs.push([item])
  }
  return (
    <ol aria-label="Timeline" className="flex flex-col gap-1">
      {runs.map((run) => (
        <Run key={run[0]?.id} items={run} />
      ))}
    </ol>
  )
}
