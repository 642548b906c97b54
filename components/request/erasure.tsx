'use client'

import { Eraser } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useOperation } from '@/components/queries/api'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { Button, formatDateTime, Notice, toast } from '@/components/ui'
import { eraseRequest, listEvents } from '@/lib/contract/audit'
import type { BeckonRequest } from '@/lib/contract/requests'

type Props = { request: BeckonRequest }

const STAYS =
  'Who decided what and when stays, with what was granted: its scopes, branch and commit ids. So do digests, which can confirm an exact guess of the text.'

/** Says so if the request is older than events whose text can be erased. */
function SealedWhole({ request }: Props): ReactNode {
  const { data } = useOperation(
    listEvents,
    { query: { request_id: request.id, type: 'request.created' } },
    { live: false },
  )
  if (data?.items[0]?.v !== 1) return null
  return (
    <Notice tone="warning" title="The audit trail keeps this request’s text">
      Beckon 0.1.0 sealed its events whole, so they cannot give their text up. It stays in the trail, and in exports and
      backups of it.
    </Notice>
  )
}

export function Erased({ request }: Props): ReactNode {
  if (!request.erased_at) return null
  return (
    <>
      <Notice icon={Eraser} title={`Erased on ${formatDateTime(request.erased_at)}`}>
        Its text, arguments and answer are gone. {STAYS}
      </Notice>
      <SealedWhole request={request} />
    </>
  )
}

export function EraseButton({ request }: Props): ReactNode {
  const canAdminister = useCanAdminister()
  if (!canAdminister || request.erased_at || request.kind === 'turn') return null
  return (
    <ConfirmButton
      button={(ask) => (
        <Button size="sm" variant="danger-quiet" icon={Eraser} className="self-start" onClick={ask}>
          Erase…
        </Button>
      )}
      danger
      title="Erase this request?"
      description="Its text, arguments, answer and notes go for good, from its calls, its receipt, the audit trail and any kept answer too."
      confirmLabel="Erase for good"
      operation={eraseRequest}
      input={{ params: { id: request.id } }}
      onDone={() => toast('Erased.')}
    >
      <p>{STAYS} Earlier backups and exports, and messages already sent, are not changed.</p>
      <SealedWhole request={request} />
    </ConfirmButton>
  )
}
