'use client'

import { type ReactElement, useEffect } from 'react'
import { announce, Fact, Facts, formatDateTime } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { ActionView } from './action-view'
import { Approvers, Stakes, Steps } from './approval-parts'
import { AgentClaim, CardBody, CardSection, ExternalStep } from './card-parts'
import { Changes } from './changes'
import { Deadline } from './deadline'
import { forgetDrafts } from './draft'
import { FoldedText } from './folded-text'
import { Outcome } from './outcome'
import { Evidence, Why } from './reason'

/** A request with no controls: one that is settled, or any that an auditor reads. */
export function RecordCard({ request }: { request: BeckonRequest }): ReactElement {
  const { id, status, action, result, options } = request
  const args = result?.args ?? request.approvals.at(-1)?.args ?? action?.args ?? {}
  const answer = status === 'answered' ? result?.value : (result?.value ?? undefined)
  useEffect(() => {
    if (status === 'pending') return
    announce(`This request is ${status}`)
    forgetDrafts(id)
  }, [id, status])
  return (
    <CardBody request={request}>
      {result ? <Outcome request={request} result={result} /> : <Approvers request={request} />}
      {answer !== undefined && (
        <CardSection title="The answer">
          <div className="overflow-clip rounded-lg border bg-subtle">
            <FoldedText text={typeof answer === 'string' ? answer : JSON.stringify(answer, null, 2)} />
          </div>
        </CardSection>
      )}
      {action && <ActionView action={{ ...action, args }} />}
      {action && <Changes before={action.args} after={args} />}
      <ExternalStep request={request} />
      <Facts>
        {options && (
          <Fact label="Options">
            {options
              .map((option) => (typeof option === 'string' ? option : (option.label ?? JSON.stringify(option.value))))
              .join(' · ')}
          </Fact>
        )}
        <Stakes scopes={request.scopes} risk={request.risk_level} />
        <Fact label="Why it is here">
          <Why request={request} />
        </Fact>
        <Fact label="Asked">{formatDateTime(request.created_at)}</Fact>
        {!result && (
          <Fact label="If nobody acts">
            <Deadline request={request} />
          </Fact>
        )}
      </Facts>
      <Steps request={request} />
      <Evidence request={request} />
      <AgentClaim request={request} />
    </CardBody>
  )
}
