'use client'

import { clsx } from 'clsx'
import { Activity, CircleCheck, CirclePause, CircleSlash, Folder, GitBranch, Hand, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { formatDateTime, formatDuration, RevealedText, useClock } from '@/components/ui'
import { TONES, type Tone } from '@/components/ui/badge'
import type { Session } from '@/lib/contract/sessions'
import { baseName } from '@/lib/core/scopes/paths'
import { STATE_LABELS } from '@/lib/core/wording/session-words'

const LOOKS: Record<Session['state'], [LucideIcon, Tone]> = {
  working: [Activity, 'accent'],
  waiting: [Hand, 'warning'],
  finished: [CircleCheck, 'success'],
  ended: [CircleSlash, 'neutral'],
}
const isPaused = ({ paused, state }: Session): boolean => paused && state !== 'ended'

export function StateIcon({ session }: { session: Session }): ReactElement {
  const [Icon, tone] = isPaused(session) ? ([CirclePause, 'neutral'] as const) : LOOKS[session.state]
  return (
    <span className={clsx('grid size-8 shrink-0 place-items-center rounded-lg', TONES[tone])}>
      <Icon aria-hidden className="size-4" />
    </span>
  )
}

/** "Waiting 4 min". */
export function State({ session }: { session: Session }): ReactElement {
  const { state, state_since } = session
  const lasted = useClock((now) => {
    const ms = now - Date.parse(state_since)
    return ms < 60_000 ? '<1 min' : formatDuration(ms)
  })
  if (isPaused(session)) return <span className="font-medium text-ink text-xs">Paused</span>
  return (
    <span className="whitespace-nowrap text-muted text-xs tabular-nums">
      <span className={clsx('font-medium', state === 'waiting' ? 'text-warning' : 'text-ink')}>
        {STATE_LABELS[state]}
      </span>{' '}
      <time dateTime={state_since} title={formatDateTime(state_since)}>
        {state === 'finished' || state === 'ended' ? `${lasted} ago` : lasted}
      </time>
    </span>
  )
}

export function Tagged({ icon: Icon, label, text }: { icon: LucideIcon; label: string; text: string }): ReactElement {
  return (
    <span className="flex min-w-0 items-center gap-1">
      <Icon role="img" aria-hidden={false} aria-label={label} className="size-3 shrink-0" />
      <span className="truncate">
        <RevealedText text={text} />
      </span>
    </span>
  )
}

export function Place({ session: { root, branch } }: { session: Session }): ReactElement {
  return (
    <>
      {root && <Tagged icon={Folder} label="Repository" text={baseName(root)} />}
      {branch && <Tagged icon={GitBranch} label="Branch" text={branch} />}
    </>
  )
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="shrink-0 whitespace-nowrap font-mono text-xs">
      <span className="text-success">+{added}</span> <span className="text-danger">−{removed}</span>
    </span>
  )
}
