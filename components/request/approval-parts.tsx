import { Users } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { RiskBadge, ScopeList } from '@/components/shared'
import { Fact, Notice, RelativeTime, RevealedText } from '@/components/ui'
import type { Risk } from '@/lib/contract/common'
import type { BeckonRequest } from '@/lib/contract/requests'
import { OPAQUE_SCOPE, parseScope } from '@/lib/rules/scopes'
import { CardSection } from './card-parts'
import { plural } from './words'

const UNDOABLE = ['filesystem.write', 'git.commit', 'package.install']
const UNDOING: Record<Risk, string> = {
  none: 'It only reads.',
  low: 'It stays inside the project, and can be undone.',
  medium: 'It can usually be undone.',
  high: 'It cannot be undone.',
}

/** What the action would do, in plain words, and how much that matters. */
export function Stakes({ scopes, risk }: { scopes: string[]; risk: Risk | null }): ReactElement {
  const unknown =
    risk === 'high'
      ? scopes.includes(OPAQUE_SCOPE)
      : !scopes.every((scope) => UNDOABLE.includes(parseScope(scope).name))
  return (
    <>
      {scopes.length > 0 && (
        <Fact label="Effects">
          <ScopeList scopes={scopes} explained />
        </Fact>
      )}
      {risk && (
        <Fact label="Stakes">
          <RiskBadge risk={risk} />{' '}
          <span className="ml-1">{unknown ? 'Beckon cannot tell whether it can be undone.' : UNDOING[risk]}</span>
        </Fact>
      )}
    </>
  )
}

export function Steps({ request }: { request: BeckonRequest }): ReactNode {
  const { steps } = request.findings
  if (!steps?.length) return null
  return (
    <CardSection title={`${plural(steps.length, 'step')} that already ran`}>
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
    <Notice
      role="status"
      tone="accent"
      icon={Users}
      title={`Two people must approve: ${approvals.length} of ${approvals_required} so far`}
    >
      {approvals.map(({ person, on_behalf_of, at, args, comment }) => (
        <p key={person.id} className="wrap-anywhere">
          {person.name}
          {on_behalf_of && `, standing in for ${on_behalf_of.name},`} approved {args && 'the edited action '}
          <RelativeTime time={at} />
          {comment ? `: “${comment}”` : '.'}
        </p>
      ))}
      <p>One denial ends it, and an edit voids the approvals so far.</p>
    </Notice>
  )
}
