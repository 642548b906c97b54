'use client'

import { useParams } from 'next/navigation'
import type { ReactElement } from 'react'
import { PersonPasskeys } from '@/components/passkeys/person-passkeys'
import { useThisPhone } from '@/components/phones/use-phones'
import { useMe, useOperation } from '@/components/queries/api'
import { takesRequests } from '@/components/queries/team'
import { Notice, Page, PageHeader, QueryState } from '@/components/ui'
import { getPerson, type Person } from '@/lib/contract/people'
import { AccessActions } from './access-actions'
import { Away } from './away'
import { ProfileEditor } from './profile-editor'
import { ROLES } from './roles'

export function PersonDetail(): ReactElement {
  const { id } = useParams<{ id: string }>()
  const person = useOperation(getPerson, { params: { id } })
  return (
    <Page>
      <QueryState query={person}>{(data) => <Loaded key={data.id} person={data} />}</QueryState>
    </Page>
  )
}

function Loaded({ person }: { person: Person }): ReactElement {
  const me = useMe()
  const onPhone = useThisPhone()
  const editable = me.isAdmin || (me.canAct && me.id === person.id)
  return (
    <>
      <PageHeader
        back={{ href: '/people', label: 'People' }}
        title={person.name}
        description={`${ROLES[person.role].label} · ${person.email}`}
        actions={me.isAdmin && !onPhone && <AccessActions person={person} />}
      />
      {!person.active && (
        <Notice title="Deactivated">
          They cannot sign in, the agents that they own are stopped, and other agents are not told about them.
        </Notice>
      )}
      {person.unconfirmed && (
        <Notice tone="warning" title="Not confirmed since the restore">
          They cannot sign in until an admin confirms them on the People page.
        </Notice>
      )}
      {person.active && person.role === 'auditor' && (
        <Notice title={ROLES.auditor.hint}>Agents cannot ask an auditor, and are not told about them.</Notice>
      )}
      {takesRequests(person) && (
        <>
          <Away person={person} editable={editable} />
          <ProfileEditor person={person} editable={editable && !onPhone} />
        </>
      )}
      {person.active && <PersonPasskeys person={person} />}
    </>
  )
}
