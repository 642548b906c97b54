'use client'

import { useEffect, useState } from 'react'
import { toast } from '@/components/ui'
import { BeckonError, type FieldError } from '@/lib/contract/errors'
import { stringifyJson } from '@/lib/contract/json'
import { answerRequest, approveRequest, denyRequest } from '@/lib/contract/request-operations'
import type { Answer, Approve, BeckonRequest } from '@/lib/contract/requests'
import { useAction } from '@/lib/queries/api'
import { type CardDraft, forgetDrafts, useCardDraft } from './draft'
import { Confirmation } from './outcome'

const HOLD_MS = 500

export type Decision = {
  draft: CardDraft
  change: (changes: Partial<CardDraft>) => void
  /** True for a moment after the card changed by itself: a press meant for the last one must not land on this. */
  held: boolean
  sending: 'yes' | 'no' | undefined
  /** Why the last attempt failed, unless the form can say so at its fields. */
  error: string | undefined
  fieldErrors: FieldError[] | undefined
  answer: (body: Answer) => void
  approve: (body: Approve) => void
  deny: () => void
}

function useHold(request: BeckonRequest, byItself: boolean): boolean {
  const shown = stringifyJson([request.scopes, request.action?.args, request.approvals, request.findings])
  const [seen, setSeen] = useState(byItself ? undefined : shown)
  useEffect(() => {
    const timer = setTimeout(() => setSeen(shown), HOLD_MS)
    return () => clearTimeout(timer)
  }, [shown])
  return seen !== shown
}

export type DecisionProps = { request: BeckonRequest; byItself: boolean; onDone: (request: BeckonRequest) => void }

export function useDecision({ request, byItself, onDone }: DecisionProps): Decision {
  const [draft, change] = useCardDraft(request.id)
  const [refusal, setRefusal] = useState<Error | null>(null)
  const outcome = {
    onError: setRefusal,
    onSuccess: (decided: BeckonRequest): void => {
      setRefusal(null)
      if (decided.status === 'pending') {
        change({ editing: false, note: '' })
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
  const deny = useAction(denyRequest, outcome)
  const fieldErrors = refusal instanceof BeckonError ? refusal.errors : undefined
  const inForm =
    fieldErrors?.length && fieldErrors.every(({ pointer }) => pointer.startsWith(draft.editing ? '/args' : '/value'))
  const params = { id: request.id }
  const comment = draft.note.trim() || undefined
  return {
    draft,
    change,
    held: useHold(request, byItself),
    sending: deny.isPending ? 'no' : answer.isPending || approve.isPending ? 'yes' : undefined,
    error: inForm ? undefined : refusal?.message,
    fieldErrors,
    answer: (body) => answer.mutate({ params, body: { ...body, comment } }),
    approve: (body) => approve.mutate({ params, body: { ...body, comment } }),
    deny: () => deny.mutate({ params, body: { comment } }),
  }
}
