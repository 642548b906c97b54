'use client'

import { type ReactElement, type ReactNode, useEffect } from 'react'
import { ActionView } from '@/components/shared/action-view'
import { CardSection } from '@/components/shared/card-section'
import { Changes } from '@/components/shared/changes'
import { FoldedText } from '@/components/shared/folded-text'
import { PushFacts } from '@/components/shared/push-facts'
import { announce, Fact, Facts, formatDateTime, RevealedText } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { answerSchema } from '@/lib/core/forms/answer-schema'
import { fieldTree } from '@/lib/core/forms/field-tree'
import { describeValue } from '@/lib/core/forms/value-words'
import { stakesOf } from '@/lib/core/wording/request-words'
import { Approvers, Stakes, Steps } from './approval-parts'
import { AgentClaim, CardBody, ExternalStep } from './card-parts'
import { Deadline } from './deadline'
import { forgetDrafts } from './draft'
import { EraseButton, Erased } from './erasure'
import { Outcome } from './outcome'
import { Evidence, Why } from './reason'

function Options({ request: { options, kind } }: { request: BeckonRequest }): ReactNode {
  const field = options && fieldTree(answerSchema({ options }))
  if (field?.kind !== 'choice' || kind === 'plan') return null
  return (
    <Fact label="Options">
      <RevealedText text={field.options.map(({ label }) => label).join(' · ')} />
    </Fact>
  )
}

/** A request with no controls: one that is settled, or any that an auditor reads. */
export function RecordCard({ request }: { request: BeckonRequest }): ReactElement {
  const { id, status, action, result } = request
  const args = result?.args ?? request.approvals.at(-1)?.args ?? action?.args ?? {}
  const given = status === 'answered' ? result?.value : (result?.value ?? undefined)
  const answer = request.kind === 'plan' ? undefined : given
  // The findings are about the action before any edit.
  const found = result?.edited || request.approvals.at(-1)?.args ? undefined : request.findings
  useEffect(() => {
    if (status === 'pending') return
    announce(`This request is ${status}`)
    forgetDrafts(id)
  }, [id, status])
  return (
    <CardBody request={request}>
      {result ? <Outcome request={request} result={result} /> : <Approvers request={request} />}
      <Erased request={request} />
      {answer !== undefined && !request.erased_at && (
        <CardSection title="The answer">
          <div className="overflow-clip rounded-lg border bg-subtle">
            <FoldedText prose text={describeValue(answer, answerSchema(request))} />
          </div>
        </CardSection>
      )}
      {action && <ActionView action={{ ...action, args }} />}
      {action && <Changes before={action.args} after={args} />}
      <ExternalStep request={request} />
      <Facts>
        <Options request={request} />
        {found && <PushFacts found={found} />}
        {!request.erased_at && <Stakes {...stakesOf(request)} request={request} found={found} />}
        {!request.erased_at && <Why request={request} />}
        <Fact label="Asked">{formatDateTime(request.created_at)}</Fact>
        {!result && <Deadline request={request} />}
      </Facts>
      <Steps request={request} />
      <Evidence request={request} />
      <AgentClaim request={request} />
      <EraseButton request={request} />
    </CardBody>
  )
}
