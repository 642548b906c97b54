'use client'

import Link from 'next/link'
import type { ReactElement, ReactNode } from 'react'
import { useMe } from '@/components/queries/api'
import { ActionButton, LevelBadge, ScopeList } from '@/components/shared'
import { RelativeTime, RevealedText, toast } from '@/components/ui'
import { revokeGrant } from '@/lib/contract/grants'
import type { Session } from '@/lib/contract/sessions'
import { plural } from '@/lib/core/wording/grammar'
import { describeSigners, describeUses } from '@/lib/core/wording/grant-words'
import { LineCounts } from './parts'

function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="space-y-2 p-4">
      <h2 className="font-medium text-muted text-xs">{title}</h2>
      {children}
    </section>
  )
}

function Changes({ session: { changes } }: { session: Session }): ReactElement {
  if (!changes || changes.file_count + changes.commits === 0)
    return <p className="text-muted">{changes ? 'Nothing yet.' : 'None reported.'}</p>
  return (
    <>
      <p className="flex items-baseline justify-between gap-3 font-medium">
        {plural(changes.file_count, 'file')}
        {changes.commits > 0 && `, ${plural(changes.commits, 'commit')}`}
        <LineCounts {...changes} />
      </p>
      <ul className="space-y-1">
        {changes.files.map((file) => (
          <li key={file.path} className="flex items-baseline justify-between gap-3">
            <span className="wrap-anywhere min-w-0 font-mono text-xs">
              <RevealedText text={file.path} />
            </span>
            <LineCounts {...file} />
          </li>
        ))}
      </ul>
    </>
  )
}

function Grants({ session: { grants } }: { session: Session }): ReactElement {
  const { canAct } = useMe()
  if (grants.length === 0) return <p className="text-muted">None.</p>
  return (
    <ul className="space-y-3">
      {grants.map((grant) => (
        <li key={grant.id} className="space-y-1">
          <ScopeList scopes={grant.scopes} />
          <div className="flex items-center justify-between gap-2 text-muted text-xs">
            <span className="wrap-anywhere">
              {describeSigners(grant.granted_by)} · {describeUses(grant)}
            </span>
            {canAct && (
              <ActionButton
                size="sm"
                operation={revokeGrant}
                input={{ params: { id: grant.id } }}
                onDone={() => toast('The grant is revoked.')}
              >
                Revoke
              </ActionButton>
            )}
          </div>
        </li>
      ))}
    </ul>
  )
}

export function SessionDetails({ session }: { session: Session }): ReactElement {
  const { agent, level, root, name, started_at } = session
  const facts: Record<string, ReactNode> = {
    Agent: (
      <Link href={`/agents/${agent.id}`} prefetch={false} className="link">
        <RevealedText text={agent.name} />
      </Link>
    ),
    Level: <LevelBadge level={level} />,
    Folder: root ? <RevealedText text={root} /> : 'None',
    Started: <RelativeTime time={started_at} />,
    Name: <RevealedText text={name} />,
  }
  return (
    <div className="divide-y">
      <Part title="About">
        <dl className="grid grid-cols-[4rem_minmax(0,1fr)] gap-x-3 gap-y-1.5">
          {Object.entries(facts).map(([label, value]) => (
            <div key={label} className="contents">
              <dt className="text-muted">{label}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ))}
        </dl>
      </Part>
      <Part title="Granted for this session">
        <Grants session={session} />
      </Part>
      <Part title="Changes so far">
        <Changes session={session} />
      </Part>
    </div>
  )
}
