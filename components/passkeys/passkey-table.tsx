import { Fingerprint } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { DownloadLink } from '@/components/shared/download-link'
import { Card, Code, type Column, EmptyState, RelativeTime, Table } from '@/components/ui'
import { operationPath } from '@/lib/client/transport'
import { getPublicPasskeys, type Passkey } from '@/lib/contract/passkeys'

const COLUMNS: Column<Passkey>[] = [
  {
    header: 'Name',
    cell: ({ name, fingerprint }) => (
      <>
        <span className="wrap-anywhere font-medium">{name}</span>
        <span className="block font-mono text-muted text-xs" title="Its fingerprint">
          {fingerprint}
        </span>
      </>
    ),
  },
  { header: 'Works at', cell: ({ host }) => <Code>{host}</Code> },
  { header: 'Last used', cell: ({ last_used_at: time }) => (time ? <RelativeTime time={time} /> : 'Never') },
]

type Props = { items: Passkey[]; empty: ReactNode; actions?: (passkey: Passkey) => ReactNode }

export function PasskeyTable({ items, empty, actions }: Props): ReactElement {
  const columns: Column<Passkey>[] = actions
    ? [...COLUMNS, { header: 'Actions', hideHeader: true, align: 'right', cell: actions }]
    : COLUMNS
  if (items.length > 0) return <Table label="Passkeys" rows={items} columns={columns} />
  return (
    <Card flush>
      <EmptyState icon={Fingerprint} title="No passkeys">
        {empty}
      </EmptyState>
    </Card>
  )
}

export function PublicPasskeysLink({ personId }: { personId: string }): ReactElement {
  return (
    <DownloadLink href={operationPath(getPublicPasskeys, { params: { id: personId } })} name="passkeys.json">
      Pin file
    </DownloadLink>
  )
}
