'use client'

import Link from 'next/link'
import type { ReactNode } from 'react'
import { RelativeTime, RevealedText } from '@/components/ui'
import { listRequests } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { useOperation } from '@/lib/queries/api'
import { parseScope } from '@/lib/rules/scopes'
import { CardSection } from './card-parts'
import { RequestIcon } from './request-icon'
import { describeOutcome } from './words'

/** The agent's last three settled requests about the same scope or topic. */
export function RelatedDecisions({ request }: { request: BeckonRequest }): ReactNode {
  const { agent_id, dimension, scopes, topic } = request
  const q = scopes[0] ? parseScope(scopes[0]).name.slice(0, 200) : topic
  const related = useOperation(listRequests, { query: { agent_id, dimension, q, status: 'settled', limit: 3 } }).data
    ?.items
  if (!related?.length) return null
  return (
    <CardSection title="Related decisions">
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
                  <RevealedText text={each.question} />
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
