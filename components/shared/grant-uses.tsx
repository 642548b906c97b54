'use client'

import type { ReactElement } from 'react'
import { useList } from '@/components/queries/api'
import { Badge, type Column, Facts, formatDateTime, PagedTable, RevealedText } from '@/components/ui'
import { listUses, type Use } from '@/lib/contract/receipts'
import { PushFacts } from './push-facts'

const OUTCOMES = {
  ok: { tone: 'success', children: 'Succeeded' },
  failed: { tone: 'danger', children: 'Failed' },
  interrupted: { tone: 'warning', children: 'Interrupted' },
  unknown: { tone: 'neutral', children: 'Not reported' },
} as const

const COLUMNS: Column<Use>[] = [
  {
    header: 'Call',
    cell: ({ summary, call_id, error, pushes }) => (
      <>
        <p className="font-mono text-code">
          <RevealedText text={summary} />
        </p>
        <p className="text-muted text-xs">
          <RevealedText text={call_id} />
        </p>
        <Facts className="mt-1 empty:hidden *:grid-cols-1!">
          <PushFacts found={{ pushes }} />
        </Facts>
        {error && (
          <p className="mt-1 whitespace-pre-wrap text-danger text-xs">
            <RevealedText text={error} />
          </p>
        )}
      </>
    ),
  },
  { header: 'Allowed', className: 'whitespace-nowrap text-muted', cell: ({ at }) => formatDateTime(at) },
  { header: 'Outcome', cell: ({ outcome }) => <Badge {...OUTCOMES[outcome ?? 'unknown']} /> },
]

/** Each call that consumed a grant, with how it went. */
export function GrantUses({ grantId }: { grantId: string }): ReactElement {
  const uses = useList(listUses, { params: { id: grantId } })
  return (
    <div className="flex flex-col gap-3">
      <PagedTable
        label="Uses"
        query={uses}
        columns={COLUMNS}
        rowKey={(use) => use.call_id}
        empty={<p className="text-muted">No call has used it.</p>}
      />
    </div>
  )
}
