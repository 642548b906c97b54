'use client'

import Link from 'next/link'
import type { ReactElement } from 'react'
import { useAction, useMe, useOperation } from '@/components/queries/api'
import { GrantSentence } from '@/components/shared/grant-scopes'
import { Button, Fact, Facts, formatDateTime, Notice, RelativeTime, toast, toastError } from '@/components/ui'
import { getGrant, revokeGrant } from '@/lib/contract/grants'
import type { BeckonRequest, Result } from '@/lib/contract/requests'
import { plural } from '@/lib/core/wording/grammar'
import { describeOutcome, labelStatus } from '@/lib/core/wording/request-words'
import { SETTLED_ICONS } from './request-icon'

function useRevoke(id: string): { revoke: () => void; busy: boolean } {
  const { mutate, isPending } = useAction(revokeGrant, {
    onSuccess: ({ uses }) =>
      toast(
        uses > 0 ? `Revoked. It had been used ${plural(uses, 'time')}, which stands.` : 'Revoked before it was used.',
      ),
    onError: toastError,
  })
  return { revoke: () => mutate({ params: { id } }), busy: isPending }
}

function RevokeLink({ grantId }: { grantId: string }): ReactElement {
  const { revoke } = useRevoke(grantId)
  return (
    <button type="button" onClick={revoke} className="link min-h-6">
      Revoke
    </button>
  )
}

/** The toast that follows this person's own decision, once the server has confirmed it. */
export function Confirmation({ request }: { request: BeckonRequest }): ReactElement {
  const { agent, result } = request
  const grant = result?.authority_grants[0]
  return (
    <div className="items-center gap-3 max-md:flex">
      <p className="flex-1 max-md:truncate">
        <strong className="font-medium">{labelStatus(request)}</strong>
        <span className="text-muted"> · {agent.name}</span>
      </p>
      <p className="flex shrink-0 gap-4 empty:hidden">
        {result?.consent_receipt && (
          <Link
            href={`/receipts/${result.consent_receipt.id}`}
            prefetch={false}
            className="link flex min-h-6 items-center"
          >
            Receipt
          </Link>
        )}
        {grant && <RevokeLink grantId={grant.id} />}
      </p>
    </div>
  )
}

function Granted({ grant }: { grant: Result['authority_grants'][number] }): ReactElement {
  const { canAct } = useMe()
  const { revoke, busy } = useRevoke(grant.id)
  const now = useOperation(getGrant, { params: { id: grant.id } }).data
  return (
    <Fact label="Granted">
      <div className="flex flex-wrap items-start justify-between gap-2">
        <div className="min-w-0 space-y-1">
          <GrantSentence scopes={grant.scopes} remotes={now?.remotes} />
          {now && (
            <p className="text-muted">
              {now.max_uses ? `${now.uses} of ${plural(now.max_uses, 'use')}` : plural(now.uses, 'use')}
              {' · '}
              {now.status === 'active' ? (
                <>
                  {now.lasts === 'session' ? 'ends with the session, or ' : 'ends '}
                  <RelativeTime time={now.expires_at} />
                </>
              ) : (
                now.status.replace('_', ' ')
              )}
            </p>
          )}
        </div>
        {canAct && now?.status === 'active' && (
          <Button size="sm" variant="danger-quiet" busy={busy} onClick={revoke}>
            Revoke
          </Button>
        )}
      </div>
    </Fact>
  )
}

/** Who settled it, when, and what that left in force. */
export function Outcome({ request, result }: { request: BeckonRequest; result: Result }): ReactElement {
  const { status } = request
  const receipt = result.consent_receipt && (
    <Link href={`/receipts/${result.consent_receipt.id}`} prefetch={false} className="link">
      Receipt
    </Link>
  )
  return (
    <>
      <Notice
        role="status"
        tone={status === 'approved' || status === 'answered' ? 'success' : 'neutral'}
        icon={status === 'pending' ? undefined : SETTLED_ICONS[status]}
        title={describeOutcome(request)}
        action={receipt}
      >
        <p>
          <RelativeTime time={result.provenance.timestamp} />{' '}
          <span className="text-muted">· {formatDateTime(result.provenance.timestamp)}</span>
        </p>
        {result.comment && <p className="wrap-anywhere mt-1 whitespace-pre-line">“{result.comment}”</p>}
      </Notice>
      {result.authority_grants.length > 0 && (
        <Facts>
          {result.authority_grants.map((grant) => (
            <Granted key={grant.id} grant={grant} />
          ))}
        </Facts>
      )}
    </>
  )
}
