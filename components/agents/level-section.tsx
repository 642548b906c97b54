'use client'

import { clsx } from 'clsx'
import { Lock, Pin, SlidersHorizontal } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { percent } from '@/components/charts/scale'
import { useMe } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { Badge, Button, Card, Notice, Section } from '@/components/ui'
import { type Agent, restoreSession } from '@/lib/contract/agents'
import { LEVELS, levelRank } from '@/lib/contract/common'
import { LEVEL_LABELS, LEVEL_MEANINGS } from '@/lib/core/wording/level-words'
import { LevelDialog } from './level-dialog'
import { type Gauge, nextChanges } from './next-changes'
import { useManages } from './state'

function Spectrum({ agent }: { agent: Agent }): ReactElement {
  return (
    <ol aria-label="Levels, from manual to auto" className="grid @2xl:grid-cols-4 gap-1 p-2">
      {LEVELS.map((level, rank) => {
        const current = level === agent.level
        return (
          <li
            key={level}
            aria-current={current || undefined}
            className={clsx('flex @2xl:flex-col gap-3 rounded-md p-2.5', current && 'bg-accent-soft')}
          >
            <span
              aria-hidden
              className={clsx(
                '@2xl:h-1.5 @max-2xl:w-1.5 shrink-0 rounded-full',
                rank <= levelRank(agent.level) ? 'bg-accent' : 'bg-hover',
              )}
            />
            <div className="space-y-1">
              <p
                className={clsx(
                  'flex flex-wrap items-center gap-1.5 font-medium',
                  current ? 'text-accent-ink' : 'text-muted',
                )}
              >
                {LEVEL_LABELS[level]}
                {current && <span className="font-normal text-xs">· now</span>}
                {current && agent.pinned && <Badge icon={Pin}>Pinned</Badge>}
                {level === agent.max_level && <Badge>Cap</Badge>}
              </p>
              <p className={clsx('text-xs', !current && 'text-muted')}>{LEVEL_MEANINGS[level]}</p>
            </div>
          </li>
        )
      })}
    </ol>
  )
}

function Meter({ label, count, limit, effect, loosens }: Gauge): ReactElement {
  return (
    <li className="flex-1 basis-44 space-y-1.5">
      <p className="flex justify-between gap-2">
        {label}{' '}
        <span className="whitespace-nowrap text-muted tabular-nums">
          <span className="font-medium text-ink">{count}</span>
          {count > limit ? `, past ${limit}` : ` of ${limit}`}
        </span>
      </p>
      <svg aria-hidden className="h-1.5 w-full rounded-full bg-hover">
        <rect
          width={percent(Math.min(1, count / limit))}
          height="100%"
          className={loosens ? 'fill-success' : 'fill-warning'}
        />
      </svg>
      <p className="text-muted text-xs">{effect}</p>
    </li>
  )
}

function AdminLimits({ admin_limits: { level, max_level, paused } }: Pick<Agent, 'admin_limits'>): ReactElement | null {
  const limits = [
    level && `set it to ${LEVEL_LABELS[level]}`,
    max_level && `capped it at ${LEVEL_LABELS[max_level]}`,
    paused && 'paused it',
  ].filter((limit) => typeof limit === 'string')
  if (limits.length === 0) return null
  return <Notice icon={Lock}>An admin {new Intl.ListFormat('en').format(limits)}. Only an admin can undo that.</Notice>
}

function TightenedSessions({ agent }: { agent: Agent }): ReactElement[] {
  const manages = useManages(agent)
  return agent.tightened_sessions.map(({ name, level }) => {
    const input = { params: { id: agent.id }, body: { session: name } }
    const restore = (
      <ActionButton size="sm" operation={restoreSession} input={input}>
        Restore
      </ActionButton>
    )
    return (
      <Notice key={name} tone="warning" action={manages && restore}>
        The session <span className="break-all font-mono">{name}</span> is held on {LEVEL_LABELS[level]}.
      </Notice>
    )
  })
}

export function LevelSection({ agent }: { agent: Agent }): ReactElement {
  const { canAct, isAdmin } = useMe()
  const [editing, setEditing] = useState(false)
  const edit = (
    <Button icon={SlidersHorizontal} onClick={() => setEditing(true)}>
      Set level
    </Button>
  )
  return (
    <Section
      title="Level"
      description="What it may do unasked, and how near the next change is."
      actions={canAct && edit}
    >
      {!isAdmin && <AdminLimits admin_limits={agent.admin_limits} />}
      <TightenedSessions agent={agent} />
      <Card flush className="@container">
        <Spectrum agent={agent} />
        <ul aria-label="Next change" className="flex flex-wrap gap-x-6 gap-y-4 border-t p-4">
          {nextChanges(agent).map((gauge) => (
            <Meter key={gauge.label} {...gauge} />
          ))}
        </ul>
      </Card>
      {editing && <LevelDialog agent={agent} onClose={() => setEditing(false)} />}
    </Section>
  )
}
