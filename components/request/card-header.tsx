'use client'

import { clsx } from 'clsx'
import { AlarmClock, ArrowLeft, Forward } from 'lucide-react'
import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { flushSync } from 'react-dom'
import { useCommands } from '@/components/frame/shortcuts'
import { useMe } from '@/components/queries/api'
import { LevelBadge } from '@/components/shared'
import { Button, IconButton, RevealedText, toast } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { baseName } from '@/lib/core/scopes/paths'
import { sessionOf } from '@/lib/core/wording/session-words'
import { HandOnDialog } from './hand-on-dialog'
import { SnoozeDialog } from './snooze-dialog'

type Props = { request: BeckonRequest; onBack: () => void; onDone: (request: BeckonRequest) => void }

/** Who is asking, and the two ways to put a request aside. */
export function CardHeader({ request, onBack, onDone }: Props): ReactElement {
  const { agent, findings, status, kind, from_session } = request
  const movable = useMe().canAct && status === 'pending'
  const canHandOn = movable && kind !== 'turn' && kind !== 'plan'
  const [dialog, setDialog] = useState<'snooze' | 'hand-on' | null>(null)
  useCommands([
    { group: 'Request', label: 'Snooze', keys: ['H'], disabled: !movable, run: () => setDialog('snooze') },
    {
      group: 'Request',
      label: 'Hand on to someone else',
      keys: ['O'],
      disabled: !canHandOn,
      run: () => setDialog('hand-on'),
    },
  ])
  const move = {
    request,
    onClose: () => setDialog(null),
    onMoved: (moved: BeckonRequest, message: string) => {
      flushSync(() => setDialog(null))
      toast(message)
      onDone(moved)
    },
  }
  const session = sessionOf(request)
  const where = [...new Set([findings.root && baseName(findings.root), from_session?.branch])]
    .filter((part) => part && part !== session)
    .join(' · ')
  return (
    <div className="flex min-h-12 shrink-0 items-center gap-1 border-b px-2 md:pl-4 lg:pl-6">
      <span className="flex md:hidden">
        <IconButton icon={ArrowLeft} label="Back to the list" onClick={onBack} />
      </span>
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 py-0.5">
        <Link
          href={`/agents/${agent.id}`}
          prefetch={false}
          className="max-w-full truncate font-medium leading-6 hover:underline"
        >
          <RevealedText text={agent.name} />
        </Link>
        <LevelBadge level={agent.level} />
        <div className="flex max-w-full items-center gap-2">
          {session && (
            <Link
              href={from_session ? `/sessions/${from_session.id}` : '/sessions'}
              prefetch={false}
              title={session}
              className="link truncate text-xs leading-6"
            >
              <RevealedText text={session} />
            </Link>
          )}
          {where && (
            <span
              title={where}
              className={clsx('truncate text-muted text-xs', session && 'max-w-40 shrink-0 md:max-w-64')}
            >
              <RevealedText text={where} />
            </span>
          )}
        </div>
      </div>
      {movable && (
        <>
          <Button variant="ghost" size="sm" icon={AlarmClock} keys="H" onClick={() => setDialog('snooze')}>
            <span className="max-lg:sr-only">Snooze</span>
          </Button>
          {canHandOn && (
            <Button variant="ghost" size="sm" icon={Forward} keys="O" onClick={() => setDialog('hand-on')}>
              <span className="max-lg:sr-only">Hand on</span>
            </Button>
          )}
          {dialog === 'snooze' && <SnoozeDialog {...move} />}
          {dialog === 'hand-on' && <HandOnDialog {...move} />}
        </>
      )}
    </div>
  )
}
