'use client'

import { SearchX } from 'lucide-react'
import type { ReactElement } from 'react'
import { hasCode, useMe } from '@/components/queries/api'
import { useRequest } from '@/components/queries/requests'
import { Button, EmptyState, ErrorState, Skeleton } from '@/components/ui'
import type { BeckonRequest, Kind } from '@/lib/contract/requests'
import { ApprovalCard } from './approval-card'
import { CardHeader } from './card-header'
import { HEADING_ID } from './card-parts'
import { PlanCard } from './plan-card'
import { QuestionCard } from './question-card'
import { RecordCard } from './record-card'
import { TurnCard } from './turn-card'
import { useShown } from './use-aim'

type Props = {
  id: string
  /** The list's copy, when it has one. */
  listed: BeckonRequest | undefined
  byItself: boolean
  onBack: () => void
  onDone: (request: BeckonRequest) => void
}

/** One request. Give it the request's id as its `key`: nothing set on one card may carry over to the next. */
export function RequestCard({ id, listed, ...card }: Props): ReactElement {
  const { data: request, error, refetch } = useRequest(id, listed)
  if (!request) {
    return (
      <div className="min-w-0 flex-1 pt-12">
        {!error && <Skeleton />}
        {hasCode(error, 'not_found') ? (
          <EmptyState
            icon={SearchX}
            title="There is no such request"
            action={<Button onClick={card.onBack}>Back to the list</Button>}
          >
            Check that the link is whole.
          </EmptyState>
        ) : (
          error && <ErrorState error={error} onRetry={refetch} />
        )}
      </div>
    )
  }
  return <LoadedCard request={request} {...card} />
}

const CARDS: Partial<Record<Kind, typeof TurnCard>> = { plan: PlanCard, turn: TurnCard }

type LoadedProps = Omit<Props, 'id' | 'listed'> & { request: BeckonRequest }

function LoadedCard({ request, byItself, onBack, onDone }: LoadedProps): ReactElement {
  const { canAct } = useMe()
  useShown(request, byItself)
  const Undecided = CARDS[request.kind] ?? (request.dimension === 'authority' ? ApprovalCard : QuestionCard)
  return (
    <article aria-labelledby={HEADING_ID} className="flex min-w-0 flex-1 flex-col">
      <CardHeader request={request} onBack={onBack} onDone={onDone} />
      {canAct && (request.status === 'pending' || request.kind === 'turn') ? (
        <Undecided request={request} onDone={onDone} />
      ) : (
        <RecordCard request={request} />
      )}
    </article>
  )
}
