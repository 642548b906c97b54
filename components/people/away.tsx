'use client'

import { Plane } from 'lucide-react'
import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { usePeople } from '@/components/queries/team'
import { ActionButton, ScopeList } from '@/components/shared'
import { Button, Dialog, formatDateTime, Notice, QueryState } from '@/components/ui'
import { endAway, type Person } from '@/lib/contract/people'
import { AwayForm } from './away-form'

function Cover({ lead, other, scopes }: { lead: string; other?: Person; scopes: string[] }): ReactElement {
  return (
    <div className="space-y-1.5">
      <p>
        {lead}{' '}
        {other && (
          <Link href={`/people/${other.id}`} className="link">
            {other.name}
          </Link>
        )}
        , with this authority:
      </p>
      <ScopeList scopes={scopes} empty="None" />
    </div>
  )
}

/** Whether a person is away and who covers for them, and whom they cover for. */
export function Away({ person, editable }: { person: Person; editable: boolean }): ReactElement {
  const people = usePeople()
  const [editing, setEditing] = useState(false)
  const close = (): void => setEditing(false)
  const { id, away } = person
  const actions = editable && (
    <div className="flex gap-2">
      <Button onClick={() => setEditing(true)}>{away ? 'Change' : 'Name a stand-in'}</Button>
      {away && (
        <ActionButton operation={endAway} input={{ params: { id } }}>
          End now
        </ActionButton>
      )}
    </div>
  )
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {away && (
        <Notice tone="warning" icon={Plane} title={`Away until ${formatDateTime(away.until)}`} action={actions}>
          <Cover
            lead="Covered by"
            scopes={away.scopes}
            other={people.data?.find((each) => each.id === away.stand_in_id)}
          />
        </Notice>
      )}
      {!away && editable && (
        <Notice icon={Plane} action={actions}>
          Going away? A stand-in keeps agents moving meanwhile.
        </Notice>
      )}
      {people.data?.map(
        (other) =>
          other.away?.stand_in_id === id && (
            <Notice key={other.id} tone="accent" title={`A stand-in until ${formatDateTime(other.away.until)}`}>
              <Cover lead="Covers for" scopes={other.away.scopes} other={other} />
            </Notice>
          ),
      )}
      <Dialog
        open={editing}
        onClose={close}
        title="Name a stand-in"
        description="They can approve in this person’s place, and each receipt names both."
      >
        <QueryState query={people}>{(all) => <AwayForm person={person} people={all} onClose={close} />}</QueryState>
      </Dialog>
    </div>
  )
}
