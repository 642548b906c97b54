import { Users } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { RiskBadge, ScopeList } from '@/components/shared'
import { CardSection } from '@/components/shared/card-section'
import { Badge, Fact, Notice, RelativeTime, RevealedText } from '@/components/ui'
import type { Risk } from '@/lib/contract/common'
import type { BeckonRequest } from '@/lib/contract/requests'
import { pushScope } from '@/lib/core/scopes/pushes'
import { approversTitle, CARD, describeApproval, describeStakes, stepsTitle } from '@/lib/core/wording/card-words'
import { describePlace, type Found, pushesToShow } from '@/lib/core/wording/evidence-words'

type StakesProps = { scopes: string[]; risk: Risk | null; request: BeckonRequest; found: Found | undefined }

/** What the action would do, in plain words, and how much that matters. */
export function Stakes({ scopes, risk, request, found }: StakesProps): ReactElement {
  const shownAbove = pushesToShow(found ?? {}).map(pushScope)
  const effects = scopes.filter((scope) => !shownAbove.includes(scope))
  return (
    <>
      {effects.length > 0 && (
        <Fact label={CARD.effects}>
          <ScopeList scopes={effects} explained />
        </Fact>
      )}
      {risk && (
        <Fact label={CARD.stakes}>
          <RiskBadge risk={risk} />{' '}
          <span className="mx-1">{describeStakes(scopes, risk, request.findings.facts?.undo)}</span>{' '}
          {found && <Place request={request} found={found} />}
        </Fact>
      )}
    </>
  )
}

const PLACE_TONES = {
  Contained: 'success',
  'Not contained': 'neutral',
  'Outside the sandbox': 'warning',
  'Full access': 'danger',
} as const

function Place({ request, found }: { request: BeckonRequest; found: Found }): ReactNode {
  const place = describePlace(request, found)
  if (!place) return null
  return (
    <span className="inline-block">
      <Badge tone={PLACE_TONES[place.label]}>{place.label}</Badge>{' '}
      <span className="ml-1">
        <RevealedText text={place.sentences.join(' ')} />
      </span>
    </span>
  )
}

export function Steps({ request }: { request: BeckonRequest }): ReactNode {
  const { steps } = request.findings
  if (!steps?.length) return null
  return (
    <CardSection title={stepsTitle(steps.length)}>
      <ol className="divide-y rounded-lg border">
        {steps.map((step) => (
          <li key={step.call_id} className="space-y-1 px-3 py-2">
            <p className="flex items-baseline justify-between gap-3">
              <span className="wrap-anywhere min-w-0 font-mono text-code">
                <RevealedText text={step.summary} />
              </span>
              <RelativeTime time={step.at} className="shrink-0 text-muted text-xs" />
            </p>
            <ScopeList scopes={step.scopes} />
          </li>
        ))}
      </ol>
    </CardSection>
  )
}

/** Under a two-person rule: who has approved so far, and what is still needed. */
export function Approvers({ request }: { request: BeckonRequest }): ReactNode {
  const { approvals, approvals_required } = request
  if (approvals_required < 2) return null
  return (
    <Notice role="status" tone="accent" icon={Users} title={approversTitle(request)}>
      {approvals.map((approval) => (
        <p key={approval.person.id} className="wrap-anywhere">
          {describeApproval(approval)} <RelativeTime time={approval.at} />
          {approval.comment ? `: “${approval.comment}”` : '.'}
        </p>
      ))}
      <p>{CARD.twoPeople}</p>
    </Notice>
  )
}
