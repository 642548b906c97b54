'use client'

import type { ReactElement } from 'react'
import { useList, useMe } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { type Column, PagedTable, RelativeTime, Section, toast } from '@/components/ui'
import { type Invitation, listInvitations, revokeInvitation } from '@/lib/contract/accounts'
import { ROLES } from './roles'

function Revoke({ id }: { id: string }): ReactElement {
  return (
    <ActionButton
      size="sm"
      variant="danger-quiet"
      operation={revokeInvitation}
      input={{ params: { id } }}
      onDone={() => toast('Invitation revoked')}
    >
      Revoke
    </ActionButton>
  )
}

const COLUMNS: Column<Invitation>[] = [
  { header: 'For', cell: ({ email }) => email ?? 'Anyone with the link' },
  { header: 'Role', cell: ({ role }) => ROLES[role].label },
  { header: 'Made', cell: ({ created_at }) => <RelativeTime time={created_at} /> },
  { header: 'Expires', cell: ({ expires_at }) => <RelativeTime time={expires_at} /> },
]

export function Invitations(): ReactElement | null {
  const { isAdmin } = useMe()
  const invitations = useList(listInvitations, {})
  if (invitations.isPending || invitations.data?.length === 0) return null
  return (
    <Section title="Open invitations">
      <PagedTable
        label="Open invitations"
        query={invitations}
        columns={COLUMNS}
        actions={isAdmin ? ({ id }) => <Revoke id={id} /> : undefined}
      />
    </Section>
  )
}
