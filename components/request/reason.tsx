'use client'

import { Fence, Gauge, type LucideIcon, OctagonAlert, Repeat, Shuffle } from 'lucide-react'
import Link from 'next/link'
import type { ReactElement, ReactNode } from 'react'
import { usePeople } from '@/components/queries/team'
import { CardSection } from '@/components/shared/card-section'
import { FoldedText } from '@/components/shared/folded-text'
import { Fact, RevealedText } from '@/components/ui'
import type { BeckonRequest, Reason } from '@/lib/contract/requests'
import { CARD, describeConfidence, describeSentTo, REASON_MEANINGS } from '@/lib/core/wording/card-words'
import { REASON_LABELS, ROUTE_WORDS } from '@/lib/core/wording/request-words'

const REASONS: Record<Reason, { icon: LucideIcon; colour: string }> = {
  irreversible: { icon: OctagonAlert, colour: 'text-danger' },
  low_confidence: { icon: Gauge, colour: 'text-accent-ink' },
  unexpected_state: { icon: Shuffle, colour: 'text-warning' },
  repeated_failures: { icon: Repeat, colour: 'text-danger' },
  policy_boundary: { icon: Fence, colour: 'text-muted' },
}

function Confidence({ value }: { value: number }): ReactElement {
  return (
    <span className="inline-flex shrink-0 items-center gap-2 text-muted tabular-nums">
      <svg aria-hidden className="h-1.5 w-16 rounded-full bg-hover">
        <rect width={`${value * 100}%`} height="100%" className="fill-accent" />
      </svg>
      {describeConfidence(value)}
    </span>
  )
}

function SentTo({ request }: { request: BeckonRequest }): ReactNode {
  const people = usePeople().data ?? []
  const names = people.filter(({ id }) => request.assignee_ids.includes(id)).map(({ name }) => name)
  return names.length > 0 && describeSentTo(names)
}

/** Why the agent or the gate asks, and why it reached this reader. */
export function Why({ request }: { request: BeckonRequest }): ReactElement {
  const { reason, findings, confidence, viewer, route_reason, agent, hand_over } = request
  const look = reason && REASONS[reason]
  const why = findings.why ?? (reason && REASON_MEANINGS[reason])
  return (
    <Fact label={CARD.why}>
      {why && (
        <>
          {look && (
            <strong className="font-medium">
              <look.icon aria-hidden className={`mr-1.5 inline size-4 align-[-3px] ${look.colour}`} />
              {REASON_LABELS[reason]}.{' '}
            </strong>
          )}
          <RevealedText text={why} />{' '}
          {reason === 'policy_boundary' && (
            <Link href={`/agents/${agent.id}`} prefetch={false} className="link">
              See its policy.
            </Link>
          )}{' '}
        </>
      )}
      <span className={why ? 'text-muted' : undefined}>
        {viewer?.mine || route_reason === 'nobody_qualified' ? (
          ROUTE_WORDS[route_reason][1]
        ) : (
          <SentTo request={request} />
        )}
      </span>
      {hand_over?.comment && (
        <span className="wrap-anywhere mt-1 block whitespace-pre-wrap">
          <strong className="font-medium">
            Note from <RevealedText text={hand_over.by.name} />:
          </strong>{' '}
          <RevealedText text={hand_over.comment} />
        </span>
      )}
      {confidence !== undefined && (
        <span className="block">
          <Confidence value={confidence} />
        </span>
      )}
    </Fact>
  )
}

const BOX = 'divide-y overflow-clip rounded-lg border'

/** What backs the reason: the errors behind repeated failures, and the choices behind low confidence. */
export function Evidence({ request }: { request: BeckonRequest }): ReactElement {
  const { recent_errors: errors = [], candidates = [] } = request
  return (
    <>
      {errors.length > 0 && (
        <CardSection title={CARD.errors}>
          <ol className={`${BOX} bg-subtle`}>
            {[...errors.entries()].map(([position, error]) => (
              <li key={position} className="border-l-2 border-l-danger">
                <FoldedText text={error} />
              </li>
            ))}
          </ol>
        </CardSection>
      )}
      {candidates.length > 0 && (
        <CardSection title={CARD.candidates}>
          <ul className={BOX}>
            {[...candidates.entries()].map(([position, { label, confidence }]) => (
              <li key={position} className="flex flex-wrap justify-between gap-x-4 px-3 py-2">
                <span className="wrap-anywhere min-w-0">
                  <RevealedText text={label} />
                </span>
                {confidence !== undefined && <Confidence value={confidence} />}
              </li>
            ))}
          </ul>
        </CardSection>
      )}
    </>
  )
}
