'use client'

import type { ReactElement } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import { useAction } from '@/components/queries/api'
import { MessageBox } from '@/components/sessions/message-box'
import { Button, Markdown, Notice, toast, toastError } from '@/components/ui'
import { denyRequest } from '@/lib/contract/request-operations'
import { CardBody, CardFooter } from './card-parts'
import { tellAim } from './use-aim'
import type { DecisionProps } from './use-decision'

/** The box stays when the card clears by itself, so that nothing being typed is lost. */
export function TurnCard({ request, onDone }: DecisionProps): ReactElement {
  const { id, status, context, from_session, result } = request
  const isPending = status === 'pending'
  const dismissal = useAction(denyRequest, { onSuccess: onDone, onError: toastError })
  const dismiss = (): void => dismissal.mutate({ params: { id }, body: {} })
  useCommands([{ group: 'Request', label: 'Dismiss', keys: ['D'], disabled: !isPending, run: dismiss }])
  function sent(): void {
    tellAim({ type: 'sent' })
    toast('Your message is on its way.')
    onDone({ ...request, status: 'answered' })
  }
  const dismissButton = isPending && (
    <Button keys="D" busy={dismissal.isPending} onClick={dismiss}>
      Dismiss
    </Button>
  )
  return (
    <>
      <CardBody request={request}>
        {!isPending && (
          <Notice>{status === 'answered' ? 'You replied.' : (result?.comment ?? 'This card has cleared.')}</Notice>
        )}
        {context ? <Markdown text={context} /> : <p className="text-muted">It left no message.</p>}
      </CardBody>
      {from_session && (
        <CardFooter>
          <MessageBox
            sessionId={from_session.id}
            hint="A message grants nothing."
            actions={dismissButton}
            onSent={sent}
          />
        </CardFooter>
      )}
    </>
  )
}
