'use client'

import { Download } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { DownloadLink, PublicKeysLink } from '@/components/shared/download-link'
import { useUrlFilters } from '@/components/shared/url-filters'
import { IconButton, Page, PageHeader, Tabs } from '@/components/ui'
import { operationPath } from '@/lib/client/transport'
import { AUDIT_FILTERS, type AuditFilterInput, exportEvents } from '@/lib/contract/audit'
import { ChainStatus } from './chain-status'
import { MomentView } from './moment-view'
import { Trail } from './trail'

export function AuditPage(): ReactElement {
  const [filters, change] = useUrlFilters(AUDIT_FILTERS)
  const [{ view }] = useUrlFilters(['view'])
  const [offered, setOffered] = useState(false)
  const filtered = Object.keys(filters).length > 0
  const csv = operationPath(exportEvents, { query: { ...(filters as AuditFilterInput), format: 'csv' } })
  return (
    <Page>
      <PageHeader
        title="Audit"
        description="Every decision and change, chained and signed."
        actions={
          <>
            <span className="sm:hidden">
              <IconButton
                icon={Download}
                label="Downloads"
                aria-expanded={offered}
                onClick={() => setOffered(!offered)}
              />
            </span>
            <span className={offered ? 'contents' : 'contents max-sm:hidden'}>
              <DownloadLink href={csv}>{filtered ? 'Filtered CSV' : 'CSV'}</DownloadLink>
              <DownloadLink href={operationPath(exportEvents, { query: { format: 'jsonl' } })}>
                Signed JSONL
              </DownloadLink>
              <PublicKeysLink />
            </span>
          </>
        }
      />
      <ChainStatus />
      <Tabs
        label="Audit"
        tabs={[
          { href: '/audit', label: 'Trail', current: view !== 'moment' },
          { href: '/audit?view=moment', label: 'What could an agent do?', current: view === 'moment' },
        ]}
      />
      {view === 'moment' ? <MomentView /> : <Trail filters={filters} change={change} />}
    </Page>
  )
}
