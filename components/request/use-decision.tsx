'use client'

import { useState } from 'react'
import { useOffline } from '@/components/frame/banners'
import { useAction } from '@/components/queries/api'
import { clearDraft } from '@/components/schema-form'
import { toast } from '@/components/ui'
import { BeckonError } from '@/lib/contract/errors'
import type { FieldError } from '@/lib/contract/problem'
import { answerRequest, approveRequest, denyRequest } from '@/lib/contract/request-operations'
import type { Answer, Approve, BeckonRequest } from '@/lib/contract/requests'
import { mayDecide } from './aim'
import { FORM_ID } from './card-parts'
import { type CardDraft, forgetDrafts, useCardDraft } from './draft'
import { Confirmation } from './outcome'
import { currentAim, tellAim, toShown, useAim } from './use-aim'

export type Decision = {
  draft: CardDraft
  change: (changes: Partial<CardDraft>) => void
  /** False while a press could have been meant for something else, or one is being sent. It then does nothing. */
  ready: boolean
  sending: 'yes' | 'no' | undefined
  /** Why the last attempt failed, unless the form can say so at its fields. */
  error: string | undefined
  /** The props that tie the card's `SchemaForm` to this request and its errors. */
  form: { id: string; draftKey: string; serverErrors: FieldError[] | undefined }
  answer: (body: Answer) => void
  approve: (body: Approve) => void
  deny: () => void
}

export type DecisionProps = { request: BeckonRequest; onDone: (request: BeckonRequest) => void }

export function useDecision({ request, onDone }: DecisionProps): Decision {
  const [draft, change] = useCardDraft(request.id)
  const [refusal, setRefusal] = useState<Error | null>(null)
  const outcome = {
    onError: (error: Error): void => {
      setRefusal(error)
      tellAim({ type: 'failed' })
    },
    onSuccess: (decided: BeckonRequest): void => {
      setRefusal(null)
      if (decided.status === 'pending') {
        change({ editing: false, denying: false, note: '' })
        if (draft.editing) clearDraft(request.id)
        toast('Your approval is recorded. One more person must approve.')
        return
      }
      toast(<Confirmation request={decided} />)
      onDone(decided)
      forgetDrafts(request.id)
    },
  }
  const answer = useAction(answerRequest, outcome)
  const approve = useAction(approveRequest, outcome)
  const deny = useAction(denyRequest, {
    ...outcome,
    // The choice stays a no, so that trying again by key does not say yes.
    onError: refuseDenial,
  })
  function refuseDenial(error: Error): void {
    change({ denying: true })
    outcome.onError(error)
  }
  const fieldErrors = refusal instanceof BeckonError ? refusal.errors : undefined
  const inForm =
    fieldErrors?.length && fieldErrors.every(({ pointer }) => pointer.startsWith(draft.editing ? '/args' : '/value'))
  const params = { id: request.id }
  const comment = draft.note.trim() || undefined
  const { revision } = request
  const shown = toShown(request)
  const sending = deny.isPending ? 'no' : answer.isPending || approve.isPending ? 'yes' : undefined
  const offline = useOffline()
  function send(mutate: () => void, refuse: (error: Error) => void = outcome.onError): void {
    if (sending || !mayDecide(currentAim(), shown)) return
    if (offline) refuse(offline)
    else {
      tellAim({ type: 'sent' })
      mutate()
    }
  }
  return {
    draft,
    change,
    ready: useAim((aim) => mayDecide(aim, shown)) && !sending,
    sending,
    error: inForm ? undefined : refusal?.message,
    form: { id: FORM_ID, draftKey: request.id, serverErrors: fieldErrors },
    answer: (body) => send(() => answer.mutate({ params, body: { ...body, comment, revision } })),
    approve: (body) => send(() => approve.mutate({ params, body: { ...body, comment, revision } })),
    deny: () => send(() => deny.mutate({ params, body: { comment } }), refuseDenial),
  }
}
