'use client'

import { clsx } from 'clsx'
import { ArrowLeft, Pause, Play } from 'lucide-react'
import { useRouter, useSearchParams } from 'next/navigation'
import type { ReactElement } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import { useAction, useList, useMe, useOperation } from '@/components/queries/api'
import { EndSession } from '@/components/shared/end-session'
import {
  Button,
  ButtonLink,
  ErrorState,
  LoadMore,
  Notice,
  Page,
  PageHeader,
  QueryState,
  RevealedText,
  Tabs,
  toastError,
} from '@/components/ui'
import { getRequest } from '@/lib/contract/request-operations'
import { getSession, getTimeline, pauseSession, resumeSession } from '@/lib/contract/session-operations'
import type { Session } from '@/lib/contract/sessions'
import { shorten } from '@/lib/core/wording/clip'
import { nameSession } from '@/lib/core/wording/session-words'
import { MessageBox, UnsentMessage } from './message-box'
import { Place, State, StateIcon } from './parts'
import { cardHref } from './return-path'
import { SessionDetails } from './session-details'
import { Timeline } from './timeline'
import { useSeenTurns } from './use-seen-turns'

const COLUMN = 'mx-auto w-full max-w-192 px-3 lg:px-6'
const QUESTION_LENGTH = 120

function PauseButton({ session: { id, paused } }: { session: Session }): ReactElement {
  const { mutate, isPending } = useAction(paused ? resumeSession : pauseSession, { onError: toastError })
  const toggle = (): void => mutate({ params: { id } })
  // Resuming lets calls through again, so no single key does it.
  useCommands([{ group: 'Session', label: paused ? 'Resume' : 'Pause', keys: paused ? [] : ['P'], run: toggle }])
  return (
    <Button size="sm" icon={paused ? Play : Pause} keys={paused ? undefined : 'P'} busy={isPending} onClick={toggle}>
      <span className="max-md:sr-only">{paused ? 'Resume' : 'Pause'}</span>
    </Button>
  )
}

function Header({ session, steerable }: { session: Session; steerable: boolean }): ReactElement {
  return (
    <div className="flex shrink-0 items-center gap-2 border-b px-2 py-2.5 md:gap-3 md:pr-4">
      <ButtonLink href="/sessions" variant="ghost" size="sm" icon={ArrowLeft} aria-label="Back to the sessions" />
      <span className="max-md:hidden">
        <StateIcon session={session} />
      </span>
      <div className="min-w-0 flex-1">
        <h1 className="wrap-anywhere line-clamp-2 font-semibold tracking-tight md:text-base/5">
          <RevealedText text={nameSession(session)} />
        </h1>
        <p className="mt-0.5 flex flex-wrap items-center gap-x-3 text-muted text-xs">
          <State session={session} />
          <Place session={session} />
        </p>
      </div>
      {steerable && <PauseButton session={session} />}
      <div className="empty:hidden max-lg:hidden">{steerable && <EndSession session={session} />}</div>
    </div>
  )
}

/** When a message would arrive. The card of a finished turn knows whether anything listens for one. */
function useArrival({ state, paused, turn_request_id: id }: Session): string {
  const turn = useOperation(getRequest, { params: { id: id ?? '' } }, { enabled: id !== null }).data
  if (paused) return 'It gets this once it is resumed.'
  if (turn?.agent_waiting === false) return 'It is not listening now, and gets this when it next looks.'
  return state === 'finished' ? 'It gets this as its next task.' : 'It gets this when it next looks.'
}

function Footer({ session }: { session: Session }): ReactElement {
  const { id, agent, state, paused, awaits } = session
  const me = useMe()
  const arrival = useArrival(session)
  const asked = awaits.find(({ mine }) => mine)
  if (state === 'ended') {
    return (
      <>
        <p className="text-muted">This session has ended.</p>
        <UnsentMessage sessionId={id} />
      </>
    )
  }
  const review = asked && (
    <ButtonLink href={cardHref(asked.id, `/sessions/${id}`)} prefetch={false} size="sm" variant="primary">
      Review
    </ButtonLink>
  )
  return (
    <>
      {paused && <Notice title="Paused">Its calls are refused, and its messages held.</Notice>}
      {asked && (
        <div className="flex items-center gap-3">
          <p className="min-w-0 flex-1 truncate">
            <span className="font-medium text-warning">Waiting for you: </span>
            <RevealedText text={shorten(asked.question, QUESTION_LENGTH)} />
          </p>
          {review}
        </div>
      )}
      {agent.owner_id === me.id && me.canAct ? (
        <MessageBox sessionId={id} hint={`${arrival} A message grants nothing.`} />
      ) : (
        <p className="text-muted">Only the agent’s owner can read its task, or send it a message.</p>
      )}
    </>
  )
}

function Loaded({ session }: { session: Session }): ReactElement {
  const { id, state, turn_request_id } = session
  const { canAct } = useMe()
  const timeline = useList(getTimeline, { params: { id }, query: { limit: 100 } })
  const onDetails = useSearchParams().get('view') === 'details'
  useSeenTurns(turn_request_id ? [turn_request_id] : [])
  const steerable = canAct && state !== 'ended'
  const tabs = [
    { href: `/sessions/${id}`, label: 'Timeline', current: !onDetails },
    { href: `/sessions/${id}?view=details`, label: 'Details', current: onDetails },
  ]
  return (
    <>
      <Header session={session} steerable={steerable} />
      <div className="shrink-0 *:px-4 lg:hidden">
        <Tabs label="Session" tabs={tabs} />
      </div>
      <div className="flex min-h-0 flex-1">
        <div className={clsx('flex min-w-0 flex-1 flex-col', onDetails && 'max-lg:hidden')}>
          {/* Reversed, so that it opens at its end and stays there as it grows. */}
          <div
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it may hold no control, and must still scroll by keyboard
            tabIndex={0}
            data-scrolls
            className="relative flex min-h-0 flex-1 flex-col-reverse overflow-y-auto -outline-offset-2"
          >
            <div className={clsx(COLUMN, 'mb-auto flex flex-col gap-2 py-4')}>
              <LoadMore query={timeline} />
              <QueryState query={timeline}>
                {(items) =>
                  items.length > 0 ? (
                    <Timeline items={items} />
                  ) : (
                    <p className="px-3 text-muted">It has done nothing yet.</p>
                  )
                }
              </QueryState>
            </div>
          </div>
          <div className="shrink-0 border-t pb-[env(safe-area-inset-bottom)]">
            <div className={clsx(COLUMN, 'flex flex-col gap-3 py-3')}>
              <Footer session={session} />
            </div>
          </div>
        </div>
        <div
          className={clsx(
            'relative min-w-0 overflow-y-auto max-lg:flex-1 lg:w-80 lg:border-l',
            !onDetails && 'max-lg:hidden',
          )}
        >
          <SessionDetails session={session} />
          {onDetails && steerable && (
            <div className="border-t p-4 lg:hidden">
              <EndSession session={session} />
            </div>
          )}
        </div>
      </div>
    </>
  )
}

export function SessionPage({ id }: { id: string }): ReactElement {
  const router = useRouter()
  const session = useOperation(getSession, { params: { id } })
  useCommands([{ label: 'Go back', keys: ['Escape'], priority: -2, run: () => router.push('/sessions') }])
  if (session.error && !session.data)
    return (
      <Page>
        <PageHeader back={{ href: '/sessions', label: 'Sessions' }} title="Session" />
        <ErrorState error={session.error} onRetry={session.refetch} />
      </Page>
    )
  return (
    <div data-panes className="flex min-h-0 flex-1 flex-col">
      <QueryState query={session}>{(loaded) => <Loaded session={loaded} />}</QueryState>
    </div>
  )
}
