'use client'

import { ReceiptText } from 'lucide-react'
import Link from 'next/link'
import type { ReactElement } from 'react'
import { useList } from '@/components/queries/api'
import { GrantSentence } from '@/components/shared/grant-scopes'
import { AgentFilter, PersonFilter } from '@/components/shared/name-filters'
import { SearchBox } from '@/components/shared/search-box'
import { useUrlFilters } from '@/components/shared/url-filters'
import {
  Button,
  type Column,
  EmptyState,
  Page,
  PagedTable,
  PageHeader,
  RelativeTime,
  RevealedText,
} from '@/components/ui'
import { listReceipts, type Receipt } from '@/lib/contract/receipts'
import { describeSigners } from '@/lib/core/wording/grant-words'
import { titleOf } from './shown'

const COLUMNS: Column<Receipt>[] = [
  {
    header: 'Consent',
    cell: (receipt) => (
      <div className="space-y-1">
        <Link
          href={`/receipts/${receipt.id}`}
          prefetch={false}
          className="line-clamp-2 font-medium leading-6 hover:underline"
        >
          <RevealedText text={titleOf(receipt)} />
        </Link>
        {receipt.scopes.length > 0 && <GrantSentence scopes={receipt.scopes} />}
      </div>
    ),
  },
  { header: 'Agent', className: 'wrap-anywhere @2xl:w-40', cell: ({ agent }) => agent.name },
  { header: 'Approved by', className: 'wrap-anywhere @2xl:w-40', cell: ({ approvers }) => describeSigners(approvers) },
  { header: 'Uses', align: 'right', className: 'tabular-nums', cell: ({ use_count }) => use_count },
  {
    header: 'When',
    align: 'right',
    className: 'whitespace-nowrap text-muted',
    cell: ({ decided_at }) => <RelativeTime time={decided_at} />,
  },
]

export function ReceiptsPage(): ReactElement {
  const [filters, change] = useUrlFilters(['q', 'agent_id', 'person_id'])
  const receipts = useList(listReceipts, { query: filters }, { keepPrevious: true })
  const empty =
    Object.keys(filters).length > 0 ? (
      <EmptyState
        icon={ReceiptText}
        title="No receipts match"
        action={<Button onClick={() => change({ q: '', agent_id: '', person_id: '' })}>Clear the filters</Button>}
      />
    ) : (
      <EmptyState icon={ReceiptText} title="No receipts yet">
        Beckon signs one each time a person approves a request or grants in advance.
      </EmptyState>
    )
  return (
    <Page>
      <PageHeader title="Receipts" description="The signed record of each consent, and the calls that used it." />
      <search className="grid grid-cols-2 items-end gap-3 lg:grid-cols-4">
        <div className="col-span-2">
          <SearchBox label="Search the receipts" value={filters.q} onChange={(q) => change({ q })} />
        </div>
        <AgentFilter value={filters.agent_id} onChange={(agent_id) => change({ agent_id })} />
        <PersonFilter value={filters.person_id} onChange={(person_id) => change({ person_id })} />
      </search>
      <PagedTable label="Receipts" query={receipts} columns={COLUMNS} empty={empty} />
    </Page>
  )
}
