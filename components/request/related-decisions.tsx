'use client'

import Link from 'next/link'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/queries/api'
import { CardSection } from '@/components/shared/card-section'
import { RelativeTime, RevealedText } from '@/components/ui'
import { listRequests } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { CARD, relatedTo } from '@/lib/core/wording/card-words'
import { describeOutcome, titleOf } from '@/lib/core/wording/request-words'
import { RequestIcon } from './request-icon'

export function RelatedDecisions({ request }: { request: BeckonRequest }): ReactNode {
  const related = useOperation(listRequests, { query: relatedTo(request) }).data?.items
  if (!related?.length) return null
  return (
    <CardSection title={CARD.related}>
      <ul className="-mx-2">
        {related.map((each) => (
          <li key={each.id}>
            <Link
              href={`/requests/${each.id}`}
              prefetch={false}
              className="flex items-start gap-2 rounded-md px-2 py-1.5 hover:bg-hover"
            >
              <RequestIcon request={each} className="mt-0.5" />
              <span className="min-w-0 flex-1">
                <span className="block truncate">
                  <RevealedText text={titleOf(each)} />
                </span>
                <span className="text-muted text-xs">
                  {describeOutcome(each)} · <RelativeTime time={each.settled_at ?? each.created_at} />
                </span>
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </CardSection>
  )
}
