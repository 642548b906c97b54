'use client'

import { UserPlus } from 'lucide-react'
import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useList, useMe } from '@/components/queries/api'
import { takesRequests } from '@/components/queries/team'
import { ScopeList } from '@/components/shared'
import { Badge, Button, type Column, Dialog, Page, PagedTable, PageHeader } from '@/components/ui'
import { listPeople, type Person } from '@/lib/contract/people'
import { Invitations } from './invitations'
import { InviteForm } from './invite-form'
import { PasswordsSection } from './passwords-section'
import { ROLES } from './roles'
import { Unconfirmed } from './unconfirmed'

const SHOWN_SCOPES = 4

function Who({ person }: { person: Person }): ReactElement {
  const me = useMe()
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2">
        <Link href={`/people/${person.id}`} className="py-0.5 font-medium hover:underline touch:py-2">
          {person.name}
        </Link>
        {person.id === me.id && <Badge tone="accent">You</Badge>}
        {person.away && <Badge tone="warning">Away</Badge>}
        {person.unconfirmed && <Badge tone="warning">Not confirmed</Badge>}
        {!person.active && <Badge>Deactivated</Badge>}
      </div>
      <div className="text-muted text-xs">{person.email}</div>
    </>
  )
}

function Topics({ person }: { person: Person }): ReactElement {
  const topics = [...new Set([...person.capabilities, ...person.information].map(({ topic }) => topic))]
  if (topics.length === 0) return <span className="text-muted">No topics yet</span>
  return <span className="wrap-anywhere line-clamp-2">{topics.join(', ')}</span>
}

function Authority({ person }: { person: Person }): ReactElement {
  const authority = takesRequests(person) ? person.authority : []
  if (authority.includes('*')) return <span>Anything</span>
  return (
    <div className="flex flex-wrap items-baseline gap-1">
      <ScopeList scopes={authority.slice(0, SHOWN_SCOPES)} empty="Nothing" />
      {authority.length > SHOWN_SCOPES && (
        <span className="text-muted text-xs">and {authority.length - SHOWN_SCOPES} more</span>
      )}
    </div>
  )
}

const COLUMNS: Column<Person>[] = [
  { header: 'Person', cell: (person) => <Who person={person} />, className: '@2xl:w-1/4' },
  { header: 'Role', cell: ({ role }) => ROLES[role].label },
  { header: 'Ask about', cell: (person) => <Topics person={person} />, className: '@2xl:w-1/4' },
  { header: 'May approve', cell: (person) => <Authority person={person} /> },
]

export function People(): ReactElement {
  const canAdminister = useCanAdminister()
  const people = useList(listPeople, { query: { limit: 200 } })
  const [inviting, setInviting] = useState(false)
  return (
    <Page>
      <PageHeader
        title="People"
        description="Agents read these profiles to learn whom to ask, and who may approve what."
        actions={
          canAdminister && (
            <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
              Invite someone
            </Button>
          )
        }
      />
      <Unconfirmed />
      <PagedTable label="People" query={people} columns={COLUMNS} />
      <Invitations />
      <PasswordsSection />
      <Dialog open={inviting} onClose={() => setInviting(false)} title="Invite someone" wide>
        <InviteForm />
      </Dialog>
    </Page>
  )
}
