'use client'

import { RefreshCw } from 'lucide-react'
import type { ReactElement } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useList } from '@/components/queries/api'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { PublicKeysLink } from '@/components/shared/download-link'
import { Badge, Button, Code, type Column, formatDateTime, PagedTable, Section, toast } from '@/components/ui'
import { type Key, listKeys, rotateKey } from '@/lib/contract/keys'

const COLUMNS: Column<Key>[] = [
  { header: 'Key id', cell: ({ kid }) => <Code>{kid}</Code> },
  {
    header: 'Created',
    className: 'whitespace-nowrap text-muted',
    cell: ({ created_at }) => formatDateTime(created_at),
  },
  {
    header: 'Use',
    cell: ({ current }) => (current ? <Badge tone="success">Signs</Badge> : <Badge>Verifies only</Badge>),
  },
]

function RotateKey(): ReactElement {
  return (
    <ConfirmButton
      button={(ask) => (
        <Button icon={RefreshCw} onClick={ask}>
          Rotate
        </Button>
      )}
      title="Rotate the signing key?"
      description="The old private key is erased, and what it signed still verifies. Anyone who keeps a copy of the public keys needs a new one to check what is signed from now on."
      confirmLabel="Rotate the key"
      operation={rotateKey}
      input={{}}
      onDone={() => toast('Beckon now signs with the new key.')}
    />
  )
}

export function KeysSection(): ReactElement {
  const canAdminister = useCanAdminister()
  const keys = useList(listKeys, {})
  return (
    <Section
      title="Signing keys"
      description="They sign receipts and the audit trail. Keep a copy of the public keys outside Beckon, to verify against later."
      actions={
        <>
          <PublicKeysLink />
          {canAdminister && <RotateKey />}
        </>
      }
    >
      <PagedTable label="Signing keys" query={keys} columns={COLUMNS} rowKey={({ kid }) => kid} />
    </Section>
  )
}
