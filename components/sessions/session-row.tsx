'use client'

import { clsx } from 'clsx'
import { KeyRound, SquareTerminal } from 'lucide-react'
import Link from 'next/link'
import { memo, type ReactElement, type ReactNode } from 'react'
import { LevelBadge } from '@/components/shared'
import { ButtonLink, RelativeTime, RevealedText } from '@/components/ui'
import type { Session } from '@/lib/contract/sessions'
import { parseScope } from '@/lib/core/scopes/scopes'
import { shorten } from '@/lib/core/wording/clip'
import { gistOf, nameSession } from '@/lib/core/wording/session-words'
import { LineCounts, Place, State, StateIcon, Tagged } from './parts'
import { cardHref } from './return-path'

const LINE_LENGTH = 240

/** What it asks, or what it said last. One that is at work shows its last action in this place. */
function wordsOf({ awaits, state, last_message, last_action }: Session): string | null {
  const asked = awaits.find(({ mine }) => mine) ?? awaits[0]
  if (asked) return shorten(asked.question, LINE_LENGTH)
  return last_message && (state !== 'working' || !last_action) ? gistOf(last_message) : null
}

function Latest({ session: { awaits, last_action }, words }: { session: Session; words: string | null }): ReactNode {
  if (words) {
    return (
      <p className="wrap-anywhere line-clamp-2 md:line-clamp-1">
        <RevealedText text={words} />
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
  const names = new Set(scopes.map((scope) => parseScope(scope).name))
  return <Tagged icon={KeyRound} label="Granted" text={[...names].join(', ')} />
}

/** Where the person goes to unblock it. */
export function nextStepOf({ id, awaits, turn_request_id }: Session): { label: string; href: string } | undefined {
  const asked = awaits.find(({ mine }) => mine)
  if (asked) return { label: 'Review', href: cardHref(asked.id, '/sessions') }
  return turn_request_id ? { label: 'Reply', href: `/sessions/${id}#reply` } : undefined
}

export const SessionRow = memo(function SessionRow({ session }: { session: Session }): ReactElement {
  const { id, agent, level, changes, state, last_action, root } = session
  const name = nameSession(session)
  const next = nextStepOf(session)
  const words = wordsOf(session)
  return (
    <div
      data-row
      className="relative flex gap-3 border-b px-3 py-3 transition hover:bg-subtle has-[[data-session]:focus-visible]:bg-subtle md:px-4"
    >
      <span className="max-md:hidden">
        <StateIcon session={session} />
      </span>
      <div className="grid min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] gap-x-3 gap-y-1 md:gap-x-4">
        <div className="min-w-0 space-y-1 max-md:col-span-2">
          <Link
            href={`/sessions/${id}`}
            prefetch={false}
            data-session={id}
            className={clsx(
              'wrap-anywhere line-clamp-2 scroll-my-24 font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent-ink focus-visible:after:outline-2 max-md:font-semibold md:line-clamp-1',
              state === 'ended' && 'text-muted',
            )}
          >
            <RevealedText text={name} />
          </Link>
          <Latest session={session} words={words} />
        </div>
        <div className="flex flex-col items-end gap-2 self-start max-md:order-last max-md:pt-1 md:row-span-2">
          <span className="flex h-5 items-center max-md:hidden">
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
        <div className="flex min-w-0 flex-wrap content-start items-center gap-x-3 gap-y-1 pt-0.5 text-muted text-xs">
          <span className="md:hidden">
            <State session={session} />
          </span>
          <span className={clsx('truncate', root && 'max-md:hidden')}>
            <RevealedText text={agent.name} />
          </span>
          <Place session={session} />
          {changes && changes.file_count > 0 && <LineCounts {...changes} />}
          {state !== 'ended' && <LevelBadge level={level} />}
          <Grants session={session} />
          {words && last_action && last_action.summary !== words && (
            <span className="min-w-0 flex-1 basis-32 max-md:hidden">
              <Tagged icon={SquareTerminal} label="Last action" text={last_action.summary} />
            </span>
          )}
        </div>
      </div>
    </div>
  )
})
