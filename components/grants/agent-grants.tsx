'use client'

import Link from 'next/link'
import type { ReactElement } from 'react'
import { useMe } from '@/components/queries/api'
import { LevelBadge } from '@/components/shared'
import { EndSession } from '@/components/shared/end-session'
import { Badge, Card, RelativeTime, RevealedText, Section } from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import type { Grant } from '@/lib/contract/grants'
import type { Session } from '@/lib/contract/sessions'
import { LEVEL_MEANINGS } from '@/lib/core/wording/level-words'
import { GrantTable } from './grant-table'
import { RevokeAll } from './revoke-all'

type Props = { agent: Agent; grants: Grant[]; sessions: Session[]; complete: boolean }

function SessionRow({ session }: { session: Session }): ReactElement {
  const { canAct } = useMe()
  const timeline = `/audit?${new URLSearchParams({ agent_id: session.agent.id, session: session.name })}`
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2">
      <p className="wrap-anywhere min-w-0 flex-1 basis-48 text-muted">
        Session{' '}
        <Link href={timeline} prefetch={false} className="link font-medium">
          <RevealedText text={session.name} />
        </Link>
        {session.root && <RevealedText text={` in ${session.root}`} />} · seen{' '}
        <RelativeTime time={session.last_seen_at} />
      </p>
      {canAct && <EndSession session={session} />}
    </li>
  )
}

function describeStanding({ paused, level, key_hint }: Agent): string {
  if (key_hint === null) return 'Its key is revoked, so it can do nothing.'
  return paused ? 'Every call is denied while it is paused.' : LEVEL_MEANINGS[level]
}

/** One agent's level, grants and live sessions. `complete` is false while more grants remain to be loaded. */
export function AgentGrants({ agent, grants, sessions, complete }: Props): ReactElement {
  const { canAct } = useMe()
  return (
    <Section
      title={
        <span className="flex flex-wrap items-center gap-2">
          <Link href={`/agents/${agent.id}`} prefetch={false} className="wrap-anywhere leading-6 hover:underline">
            {agent.name}
          </Link>
          <LevelBadge level={agent.level} pinned={agent.pinned} />
          {agent.paused && <Badge tone="danger">Paused</Badge>}
        </span>
      }
      description={`${describeStanding(agent)}${complete && grants.length === 0 ? ' It holds no grants.' : ''}`}
      actions={canAct && grants.length > 1 && <RevokeAll agent={agent} />}
    >
      {grants.length > 0 && <GrantTable label={`Grants of ${agent.name}`} grants={grants} agent={agent} />}
      {sessions.length > 0 && (
        <Card flush>
          <ul aria-label={`Sessions of ${agent.name}`} className="divide-y">
            {sessions.map((session) => (
              <SessionRow key={session.id} session={session} />
            ))}
          </ul>
        </Card>
      )}
    </Section>
  )
}
