'use client'

import Link from 'next/link'
import { type ReactElement, useState } from 'react'
import { useMe } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { GrantScopes } from '@/components/shared/grant-scopes'
import { GrantUses } from '@/components/shared/grant-uses'
import {
  Button,
  type Column,
  Dialog,
  formatDateTime,
  formatDuration,
  RelativeTime,
  Table,
  toast,
  useClock,
} from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import { type Grant, revokeGrant } from '@/lib/contract/grants'
import { describeSigners, describeUses, GRANT_STATUS_LABELS } from '@/lib/core/wording/grant-words'
import { ShortenDialog } from './shorten-dialog'

function TimeLeft({ grant: { expires_at, lasts } }: { grant: Grant }): ReactElement {
  const left = useClock((now) => (Date.parse(expires_at) > now ? formatDuration(Date.parse(expires_at) - now) : ''))
  return (
    <>
      <time dateTime={expires_at} title={formatDateTime(expires_at)}>
        {left || 'Expired'}
      </time>
      {left && lasts === 'session' && <p className="text-muted text-xs">or until the session ends</p>}
    </>
  )
}

function Uses({ grant }: { grant: Grant }): ReactElement {
  const [open, setOpen] = useState(false)
  const left = grant.status === 'active' && grant.max_uses !== null && `${grant.max_uses - grant.uses} left`
  return (
    <>
      {grant.uses === 0 ? (
        describeUses(grant)
      ) : (
        <button type="button" className="link min-h-6 text-left" onClick={() => setOpen(true)}>
          {describeUses(grant)}
        </button>
      )}
      {left && <p className="text-muted text-xs">{left}</p>}
      <Dialog wide open={open} onClose={() => setOpen(false)} title="Calls that used this grant">
        <GrantUses grantId={grant.id} />
      </Dialog>
    </>
  )
}

function Grantor({ grant: { granted_by, created_at, receipt_id } }: { grant: Grant }): ReactElement {
  return (
    <>
      <p className="wrap-anywhere">{describeSigners(granted_by)}</p>
      <p className="text-muted text-xs">
        <RelativeTime time={created_at} />
        {receipt_id && ' · '}
        {receipt_id && (
          <Link href={`/receipts/${receipt_id}`} prefetch={false} className="link">
            Receipt
          </Link>
        )}
      </p>
    </>
  )
}

function Actions({ grant }: { grant: Grant }): ReactElement {
  const [shortening, setShortening] = useState(false)
  return (
    <div className="flex @2xl:justify-end gap-2">
      <Button size="sm" onClick={() => setShortening(true)}>
        Shorten
      </Button>
      <ActionButton
        size="sm"
        variant="danger-quiet"
        operation={revokeGrant}
        input={{ params: { id: grant.id } }}
        onDone={() => toast('Revoked. It no longer covers any call.')}
      >
        Revoke
      </ActionButton>
      {shortening && <ShortenDialog grant={grant} onClose={() => setShortening(false)} />}
    </div>
  )
}

// Fixed widths keep the columns of one agent's table in line with the next one's.
const TIME_LEFT: Column<Grant> = {
  header: 'Time left',
  className: '@4xl:w-44',
  cell: (grant) => <TimeLeft grant={grant} />,
}
const USES: Column<Grant> = { header: 'Uses', className: '@4xl:w-36', cell: (grant) => <Uses grant={grant} /> }
const GRANTOR: Column<Grant> = {
  header: 'Granted by',
  className: '@4xl:w-44',
  cell: (grant) => <Grantor grant={grant} />,
}
const ACTIONS: Column<Grant> = {
  header: 'Actions',
  hideHeader: true,
  className: '@4xl:w-40',
  cell: (grant) => <Actions grant={grant} />,
}
const AGENT: Column<Grant> = { header: 'Agent', className: 'wrap-anywhere', cell: (grant) => grant.agent.name }
const ENDED: Column<Grant> = {
  header: 'Ended',
  cell: ({ status, ended_at, expires_at }) => (
    <>
      {GRANT_STATUS_LABELS[status]}
      <RelativeTime time={ended_at ?? expires_at} className="block text-muted text-xs" />
    </>
  ),
}

/** One agent's grants in force; or, with no agent, grants that have ended. */
export function GrantTable({ label, grants, agent }: { label: string; grants: Grant[]; agent?: Agent }): ReactElement {
  const { canAct } = useMe()
  const scopes: Column<Grant> = { header: 'Covers', cell: (grant) => <GrantScopes grant={grant} agent={agent} /> }
  const columns = agent
    ? [scopes, TIME_LEFT, USES, GRANTOR, ...(canAct ? [ACTIONS] : [])]
    : [scopes, AGENT, ENDED, USES, GRANTOR]
  return <Table label={label} columns={columns} rows={grants} />
}
