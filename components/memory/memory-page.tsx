'use client'

import { Brain, Plus, SearchX } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useList, useMe } from '@/components/queries/api'
import { useEdited } from '@/components/shared/edit-form'
import { useUrlFilters } from '@/components/shared/url-filters'
import { Button, Card, EmptyState, Input, Options, Page, PagedList, PageHeader, Select } from '@/components/ui'
import { listMemories } from '@/lib/contract/memory'
import { memoryKindSchema } from '@/lib/contract/requests'
import { MemoryDialog } from './memory-dialog'
import { MemoryRow } from './memory-row'
import { KIND_LABELS } from './values'

const NOTHING_KEPT = (
  <EmptyState icon={Brain} title="Nothing is kept yet">
    Keep an answer when you give it, or add one here, and no agent needs to ask again.
  </EmptyState>
)

export function MemoryPage(): ReactElement {
  const { canAct } = useMe()
  const [filters, change] = useUrlFilters(['q', 'kind'])
  // The list follows each key, and the address once the field is left, so that Back does not undo letter by letter.
  const [q, setQ] = useState(filters.q ?? '')
  const [addressed, setAddressed] = useState(filters.q)
  if (addressed !== filters.q) {
    setAddressed(filters.q)
    setQ(filters.q ?? '')
  }
  const kind = memoryKindSchema.safeParse(filters.kind).data
  const [adding, setAdding] = useState(false)
  const memories = useList(listMemories, { query: { q, kind } }, { keepPrevious: true })
  const [edited, edit] = useEdited(memories.data)
  function clear(): void {
    setQ('')
    change({ q: '', kind: '' })
  }
  const noMatch = (
    <EmptyState
      icon={SearchX}
      title={`No ${kind ?? 'kept answer'} ${q ? `matches “${q}”` : 'is kept'}`}
      action={<Button onClick={clear}>Clear the filter</Button>}
    />
  )
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add to memory
    </Button>
  )
  return (
    <Page narrow>
      <PageHeader
        title="Memory"
        description="Kept so that agents need not ask twice. Authority is never kept."
        actions={canAct && add}
      />
      <search className="flex gap-2">
        <Input
          type="search"
          aria-label="Search memory"
          placeholder="Search"
          maxLength={200}
          value={q}
          onChange={(event) => setQ(event.target.value)}
          onBlur={() => change({ q })}
        />
        <Select
          aria-label="Filter by kind"
          className="w-36 shrink-0"
          value={kind ?? ''}
          onChange={(event) => change({ kind: event.target.value })}
        >
          <option value="">All kinds</option>
          <Options of={Object.entries(KIND_LABELS).map(([value, label]) => [value, `${label}s`])} />
        </Select>
      </search>
      <PagedList query={memories} empty={q || kind ? noMatch : NOTHING_KEPT}>
        {(rows) => (
          <Card flush>
            <ul aria-label="Kept answers" className="divide-y">
              {rows.map((memory) => (
                <MemoryRow key={memory.id} memory={memory} onEdit={() => edit(memory)} />
              ))}
            </ul>
          </Card>
        )}
      </PagedList>
      {edited && <MemoryDialog memory={edited} onClose={() => edit(null)} />}
      {adding && <MemoryDialog onClose={() => setAdding(false)} />}
    </Page>
  )
}
