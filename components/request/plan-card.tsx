'use client'

import type { ReactElement } from 'react'
import { Facts, Markdown } from '@/components/ui'
import { PLAN } from '@/lib/core/wording/session-words'
import { CardBody } from './card-parts'
import { Deadline } from './deadline'
import { DecisionBar } from './decision-bar'
import { type DecisionProps, useDecision } from './use-decision'

export function PlanCard(props: DecisionProps): ReactElement {
  const { request } = props
  const decision = useDecision(props)
  return (
    <>
      <CardBody request={request}>
        <div className="rounded-lg border p-4">
          {request.context ? <Markdown text={request.context} /> : <p className="text-muted">{PLAN.notYours}</p>}
        </div>
        <Facts>
          <Deadline request={request} />
        </Facts>
      </CardBody>
      {request.viewer?.can_decide && (
        <DecisionBar
          request={request}
          decision={{ ...decision, deny: () => decision.answer({ value: 'revise' }) }}
          label={PLAN.approve}
          refusal={PLAN.revise}
          obstacle={undefined}
          onSubmit={() => decision.answer({ value: 'approve' })}
        />
      )}
    </>
  )
}
