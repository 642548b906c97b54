'use client'

import type { ReactElement } from 'react'
import { SchemaForm } from '@/components/schema-form'
import { CardSection } from '@/components/shared/card-section'
import { Facts } from '@/components/ui'
import { answerSchema } from '@/lib/core/forms/answer-schema'
import { CARD } from '@/lib/core/wording/card-words'
import { AgentClaim, CardBody, cardForm, ExternalStep, focusForm } from './card-parts'
import { Deadline } from './deadline'
import { DecisionBar } from './decision-bar'
import { Evidence, Why } from './reason'
import { RelatedDecisions } from './related-decisions'
import { Remember } from './remember'
import { type DecisionProps, useDecision } from './use-decision'

/** What the agent says comes before the form here, because it is what the person needs in order to answer. */
export function QuestionCard(props: DecisionProps): ReactElement {
  const { request } = props
  const decision = useDecision(props)
  const { draft, change } = decision
  const confirmsOnly = request.external_url !== null && request.schema === undefined && !request.options
  const answer = (value: unknown): void => decision.answer({ value: value ?? null, remember: draft.remember })
  const chooseToAnswer = (): unknown => draft.denying && change({ denying: false })
  return (
    <>
      <CardBody request={request}>
        <AgentClaim request={request} />
        <Evidence request={request} />
        <ExternalStep request={request} />
        {!confirmsOnly && (
          <CardSection title="Your answer">
            <div onChangeCapture={chooseToAnswer} onPointerUpCapture={chooseToAnswer}>
              <SchemaForm {...decision.form} label="Answer" schema={answerSchema(request)} onSubmit={answer} />
            </div>
          </CardSection>
        )}
        {request.topic && <Remember value={draft.remember} onChange={(remember) => change({ remember })} />}
        <Facts className="border-t pt-4">
          <Why request={request} />
          <Deadline request={request} />
        </Facts>
        <RelatedDecisions request={request} />
      </CardBody>
      <DecisionBar
        request={request}
        decision={decision}
        label={confirmsOnly ? CARD.done : CARD.send}
        obstacle={request.viewer?.can_decide ? undefined : CARD.notYours}
        onSubmit={() => (confirmsOnly ? answer(true) : cardForm()?.requestSubmit())}
        focusAnswer={confirmsOnly ? undefined : focusForm}
      />
    </>
  )
}
