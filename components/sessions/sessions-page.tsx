'use client'

import { Radio } from 'lucide-react'
import { useRouter, useSearchParams } from 'next/navigation'
import type { ReactElement } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import { PhoneOffer } from '@/components/phones/phone-offer'
import { useList, useMe } from '@/components/queries/api'
import { WHOLE_LIST } from '@/components/queries/team'
import { Card, Code, EmptyState, Page, PagedList, Tabs } from '@/components/ui'
import { listSessions } from '@/lib/contract/session-operations'
import type { Session } from '@/lib/contract/sessions'
import { groupSessions } from './groups'
import { nextStepOf, SessionRow } from './session-row'
import { useSeenTurns } from './use-seen-turns'

const focusedRow = (): HTMLElement | null | undefined =>
  document.activeElement?.closest('[data-row]')?.querySelector('[data-session]')

/** The focus is the selection, so it stays on its session however the rows move. */
function useRowKeys(sessions: readonly Session[]): void {
  const router = useRouter()
  function step(by: 1 | -1): void {
    const links = [...document.querySelectorAll<HTMLElement>('[data-session]')]
    const at = links.indexOf(focusedRow() as HTMLElement)
    links[at === -1 ? 0 : at + by]?.focus()
  }
  function respond(): void {
    const id = focusedRow()?.getAttribute('data-session')
    const session = sessions.find((each) => (id ? each.id === id : nextStepOf(each)))
    if (session) router.push(nextStepOf(session)?.href ?? `/sessions/${session.id}#reply`)
  }
  useCommands([
    { label: 'Next session', keys: ['J', 'ArrowDown'], run: () => step(1) },
    { label: 'Previous session', keys: ['K', 'ArrowUp'], run: () => step(-1) },
    { group: 'Sessions', label: 'Review or reply', keys: ['R'], run: respond },
  ])
}

type Group = { name: string; sessions: Session[] }

/** Headings and rows are siblings, so that a row which changes its group keeps its element and the focus. */
function Rows({ groups }: { groups: Group[] }): ReactElement {
  const sessions = groups.flatMap((group) => group.sessions)
  useRowKeys(sessions)
  useSeenTurns(sessions.flatMap((session) => session.turn_request_id ?? []))
  return (
    <Card flush className="overflow-clip *:last:border-b-0">
      {groups.flatMap(({ name, sessions }) => [
        name && (
          <h2 key={name} className="flex h-8 items-center gap-2 border-b bg-subtle px-3 font-medium text-xs md:px-4">
            {name} <span className="text-muted tabular-nums">{sessions.length}</span>
          </h2>
        ),
        ...sessions.map((session) => <SessionRow key={session.id} session={session} />),
      ])}
    </Card>
  )
}

const NONE_LIVE = (
  <EmptyState icon={Radio} title="No session is running">
    Run <Code>beckon connect claude-code</Code> in a project, and start the agent. Its sessions show here, with their
    task, and you can give them the next one.
  </EmptyState>
)
const NONE_ENDED = <EmptyState icon={Radio} title="No session has ended yet" />

export function SessionsPage(): ReactElement {
  const me = useMe()
  const ended = useSearchParams().get('view') === 'ended'
  const list = useList(listSessions, ended ? { query: { ended: 'true' } } : WHOLE_LIST)
  const tabs = [
    { href: '/sessions', label: 'Live', current: !ended },
    { href: '/sessions?view=ended', label: 'Ended', current: ended },
  ]
  return (
    <Page>
      <div className="flex items-end gap-x-6 border-b max-md:-mt-4 max-md:-mb-2 md:gap-x-8">
        <h1 className="self-center font-semibold text-lg tracking-tight max-md:sr-only">Sessions</h1>
        <div className="flex-1 *:border-b-0">
          <Tabs label="Sessions" tabs={tabs} />
        </div>
        <div className="pb-1 empty:hidden">
          <PhoneOffer />
        </div>
      </div>
      <PagedList query={list} empty={ended ? NONE_ENDED : NONE_LIVE}>
        {(sessions) => <Rows groups={ended ? [{ name: '', sessions }] : groupSessions(sessions, me.id)} />}
      </PagedList>
    </Page>
  )
}
