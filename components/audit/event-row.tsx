'use client'

import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { ScopeList } from '@/components/shared'
import { FoldedText } from '@/components/shared/folded-text'
import { Badge, ButtonLink, Code, Fact, Facts, RevealedText, type Tone } from '@/components/ui'
import type { AuditEvent } from '@/lib/contract/audit'
import { stringifyJson } from '@/lib/contract/json'
import { describeAllowedBy, describeEvent } from '@/lib/core/wording/event-words'
import { describeSigners } from '@/lib/core/wording/grant-words'
import { DECISIONS } from './decisions'

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' })
const DOTS: Record<Tone, string> = {
  neutral: 'bg-control',
  accent: 'bg-accent',
  success: 'bg-success',
  warning: 'bg-warning',
  danger: 'bg-danger',
}
const SCOPES_IN_A_ROW = 3

const auditHref = (query: Record<string, string>): string => `/audit?${new URLSearchParams(query)}`

function linksOf(event: AuditEvent): { label: string; href: string }[] {
  const { agent_id, session, request_id, at, type, data, allowed_by } = event
  const receiptId = (type === 'request.settled' || type === 'grant.created') && data.receipt_id
  return [
    agent_id && { label: 'What could it do then?', href: auditHref({ view: 'moment', agent_id, at }) },
    agent_id && session && { label: 'Session timeline', href: auditHref({ agent_id, session }) },
    request_id && { label: 'The request', href: `/requests/${request_id}` },
    receiptId && { label: 'The receipt', href: `/receipts/${receiptId}` },
    ...allowed_by.map(
      ({ receipt_id, granted_by }) =>
        receipt_id && {
          label: allowed_by.length > 1 ? `The receipt from ${describeSigners(granted_by)}` : 'The receipt',
          href: `/receipts/${receipt_id}`,
        },
    ),
  ].flatMap((link) => link || [])
}

function Details({ event }: { event: AuditEvent }): ReactElement {
  const allowedBy = describeAllowedBy(event)
  return (
    <div className="space-y-3 border-y bg-subtle p-4">
      <Facts>
        {event.type === 'call.decided' && event.data.reason && (
          <Fact label="Rule that decided">
            <RevealedText text={event.data.reason} />
          </Fact>
        )}
        {allowedBy && (
          <Fact label="Allowed by">
            <RevealedText text={allowedBy} />
          </Fact>
        )}
        {event.scopes.length > 0 && (
          <Fact label="Scopes">
            <ScopeList explained scopes={event.scopes} />
          </Fact>
        )}
        {event.erased && <Fact label="Text">Erased. Its hash is of a salted digest, so the chain still holds.</Fact>}
        <Fact label="Event">
          <Code>{event.type}</Code> at <Code>{event.at}</Code>
        </Fact>
        <Fact label="In the chain">
          {event.seq === null ? (
            'Being sealed'
          ) : (
            <>
              Number {event.seq}, hash <Code>{event.hash}</Code>
            </>
          )}
        </Fact>
      </Facts>
      <div className="overflow-clip rounded-lg border bg-surface">
        <FoldedText text={stringifyJson(event.data, null, 2)} />
      </div>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {linksOf(event).map(({ label, href }) => (
          <ButtonLink key={href} size="sm" href={href} prefetch={false}>
            {label}
          </ButtonLink>
        ))}
      </div>
    </div>
  )
}

function describeSource(event: AuditEvent, timeline: boolean): string {
  const { actor, agent_name, session, scopes } = event
  const allowedBy = describeAllowedBy(event)
  const more = scopes.length > SCOPES_IN_A_ROW ? ` and ${scopes.length - SCOPES_IN_A_ROW} more` : ''
  return [
    actor.type !== 'agent' && `By ${actor.name}`,
    allowedBy && `Allowed by ${allowedBy}`,
    agent_name,
    !timeline && session,
    scopes.slice(0, SCOPES_IN_A_ROW).join(', ') + more,
  ]
    .filter(Boolean)
    .join(' · ')
}

export function EventRow({ event, timeline }: { event: AuditEvent; timeline: boolean }): ReactElement {
  const [open, setOpen] = useState(false)
  const decision = event.decision && DECISIONS[event.decision]
  const finished = event.type === 'call.finished' || event.type === 'task.finished'
  const failed = finished && !event.data.ok && event.data.outcome !== 'interrupted'
  const dot = DOTS[failed ? 'danger' : (decision?.tone ?? 'neutral')]
  const time = <time dateTime={event.at}>{TIME.format(new Date(event.at))}</time>
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="flex list-none gap-3 px-4 -outline-offset-2 hover:bg-hover max-sm:gap-2 max-sm:px-3">
        <span className="w-18 shrink-0 whitespace-nowrap py-2.5 text-muted text-xs tabular-nums max-sm:hidden">
          {time}
        </span>
        {timeline && (
          <span aria-hidden className="relative w-px shrink-0 bg-line">
            <span className={clsx('absolute top-3.5 -left-1 size-[9px] rounded-full', dot)} />
          </span>
        )}
        <span className="flex min-w-0 flex-1 items-start gap-x-3 py-2 max-sm:gap-x-2">
          <span className="wrap-anywhere min-w-0 flex-1">
            <span className={open ? 'block' : 'line-clamp-2'}>
              <RevealedText text={describeEvent(event)} />
            </span>
            <span className={clsx('text-muted text-xs', open ? 'block' : 'line-clamp-1 sm:line-clamp-2')}>
              <span className="tabular-nums sm:hidden">{time} · </span>
              <RevealedText text={describeSource(event, timeline)} />
            </span>
          </span>
          {decision && <Badge tone={decision.tone}>{decision.label}</Badge>}
        </span>
        <ChevronRight
          aria-hidden
          className={clsx('mt-2.5 size-4 shrink-0 text-muted transition', open && 'rotate-90')}
        />
      </summary>
      {open && <Details event={event} />}
    </details>
  )
}
