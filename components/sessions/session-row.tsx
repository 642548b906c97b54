'use client'

import { clsx } from 'clsx'
import { KeyRound } from 'lucide-react'
import Link from 'next/link'
import { memo, type ReactElement, type ReactNode } from 'react'
import { LevelBadge } from '@/components/shared'
import { ButtonLink, RelativeTime, RevealedText } from '@/components/ui'
import type { Session } from '@/lib/contract/sessions'
import { parseScope } from '@/lib/core/scopes/scopes'
import { gistOf, nameSession } from '@/lib/core/wording/session-words'
import { LineCounts, Place, State, StateIcon } from './parts'

const LINE_LENGTH = 240

/** What it asks, what it said as it finished, or else what it did last. */
function Latest({ session: { awaits, state, last_message, last_action } }: { session: Session }): ReactNode {
  const asked = awaits.find(({ mine }) => mine) ?? awaits[0]
  const words = asked?.question.slice(0, LINE_LENGTH) ?? (state !== 'working' || !last_action ? last_message : null)
  if (words) {
    return (
      <p className="wrap-anywhere line-clamp-2 md:line-clamp-1">
        <RevealedText text={asked ? words : gistOf(words)} />
        {awaits.length > 1 && <span className="text-muted"> and {awaits.length - 1} more</span>}
      </p>
    )
  }
  if (!last_action) return null
  return (
    <p className="flex items-baseline gap-2 text-muted">
      <span className="truncate font-mono text-code">
        <RevealedText text={last_action.summary} />
      </span>
      <RelativeTime time={last_action.at} className="shrink-0 text-xs" />
    </p>
  )
}

function Grants({ session }: { session: Session }): ReactNode {
  const scopes = session.grants.flatMap((grant) => grant.scopes)
  if (scopes.length === 0) return null
  return (
    <span className="flex min-w-0 items-center gap-1">
      <KeyRound role="img" aria-hidden={false} aria-label="Granted" className="size-3 shrink-0" />
      <span className="truncate font-mono">
        <RevealedText text={[...new Set(scopes.map((scope) => parseScope(scope).name))].join(', ')} />
      </span>
    </span>
  )
}

/** Where the person goes to unblock it. */
export function nextStepOf({ id, awaits, turn_request_id }: Session): { label: string; href: string } | undefined {
  const asked = awaits.find(({ mine }) => mine)
  if (asked) return { label: 'Review', href: `/requests/${asked.id}` }
  return turn_request_id ? { label: 'Reply', href: `/sessions/${id}#reply` } : undefined
}

export const SessionRow = memo(function SessionRow({ session }: { session: Session }): ReactElement {
  const { id, agent, level, changes, state } = session
  const name = nameSession(session)
  const next = nextStepOf(session)
  return (
    <div className="relative flex gap-3 border-b px-3 py-3 transition hover:bg-subtle has-[[data-session]:focus-visible]:bg-subtle md:px-4">
      <StateIcon session={session} />
      <div className="grid min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-1">
        <div className="min-w-0 space-y-1 max-md:col-span-2">
          <Link
            href={`/sessions/${id}`}
            prefetch={false}
            data-session={id}
            className={clsx(
              'wrap-anywhere line-clamp-2 scroll-my-24 font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent-ink focus-visible:after:outline-2 md:line-clamp-1',
              state === 'ended' && 'text-muted',
            )}
          >
            <RevealedText text={name} />
          </Link>
          <Latest session={session} />
        </div>
        <div className="flex items-center gap-3 self-start max-md:order-last max-md:col-span-2 max-md:justify-between md:row-span-2 md:flex-col md:items-end md:gap-2">
          <span className="flex h-5 items-center">
            <State session={session} />
          </span>
          {next && (
            <ButtonLink
              href={next.href}
              prefetch={false}
              size="sm"
              variant={next.label === 'Review' ? 'primary' : 'secondary'}
              aria-label={`${next.label}: ${name}`}
              className="relative w-18"
            >
              {next.label}
            </ButtonLink>
          )}
        </div>
        <div className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1 pt-0.5 text-muted text-xs max-md:col-span-2">
          <span className="truncate">
            <RevealedText text={agent.name} />
          </span>
          <Place session={session} />
          {changes && changes.file_count > 0 && <LineCounts {...changes} />}
          {state !== 'ended' && <LevelBadge level={level} />}
          <Grants session={session} />
        </div>
      </div>
    </div>
  )
})
