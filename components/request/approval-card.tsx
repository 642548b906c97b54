'use client'

import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react'
import { SchemaForm } from '@/components/schema-form'
import { ActionView } from '@/components/shared/action-view'
import { Changes } from '@/components/shared/changes'
import { Fact, Facts } from '@/components/ui'
import { isJsonObject, type JsonObject } from '@/lib/contract/common'
import { stringifyJson } from '@/lib/contract/json'
import { answerSchema } from '@/lib/forms/answer-schema'
import { useMe } from '@/lib/queries/api'
import { usePreview } from '@/lib/queries/requests'
import { CARD, obstacleFor } from '@/lib/rules/card-words'
import { allowLabel, defaultTerms, presetsFor } from '@/lib/rules/offered-terms'
import { Allows } from './allows'
import { Approvers, Stakes, Steps } from './approval-parts'
import { AgentClaim, CardBody, cardForm, ExternalStep, FORM_ID } from './card-parts'
import { Deadline } from './deadline'
import { DecisionBar } from './decision-bar'
import { EditableAction } from './editable-action'
import { Evidence, Why } from './reason'
import { RelatedDecisions } from './related-decisions'

import { type DecisionProps, useDecision } from './use-decision'

const TYPING_PAUSE_MS = 250

function useAfterPause<Value>(value: Value): Value {
  const [paused, setPaused] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setPaused(value), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return paused
}

/** In a question, Enter in a field sends the answer. Here that would grant authority on one key. */
function keepEnterFromSubmitting(event: KeyboardEvent): void {
  const plain =
    event.key === 'Enter' && !event.ctrlKey && !event.metaKey && !event.shiftKey && !event.nativeEvent.isComposing
  if (plain && (event.target as Element).matches('input, [data-enter-submits]')) event.preventDefault()
}

export function ApprovalCard(props: DecisionProps): ReactElement {
  const { request } = props
  const me = useMe()
  const decision = useDecision(props)
  // A second approver decides on the action as the first one left it.
  const firstEdit = request.approvals.at(-1)?.args ?? undefined
  const action = request.action && { ...request.action, args: firstEdit ?? request.action.args }
  const hasForm = request.schema !== undefined || request.options !== undefined
  const editable = action && !hasForm && request.kind !== 'confirmation'

  const [typed, setTyped] = useState<unknown>()
  const edit = isJsonObject(typed) && stringifyJson(typed) !== stringifyJson(action?.args) ? typed : undefined
  const args = useAfterPause(edit) ?? firstEdit
  const reclassified = usePreview(request.id, { args }, args !== undefined)
  const needed = reclassified.data?.scopes ?? request.scopes
  const terms = (presetsFor(request).length > 0 && decision.draft.terms) || defaultTerms(request)

  const obstacle = obstacleFor(request, me.id, edit !== undefined)
  // The arguments on screen always go along, so an edit that a colleague made this instant is not approved unseen.
  const approve = (given: { args?: JsonObject; value?: unknown }): void =>
    decision.approve({ grant: terms, args: action?.args, ...given })
  return (
    <>
      <CardBody request={request}>
        <Approvers request={request} />
        <div className="flex flex-col gap-4 empty:hidden" onKeyDownCapture={keepEnterFromSubmitting}>
          {editable ? (
            <EditableAction
              request={request}
              action={action}
              decision={decision}
              onChange={setTyped}
              onSubmit={(value) => approve({ args: value as JsonObject })}
            />
          ) : (
            action && <ActionView action={action} />
          )}
          {hasForm && (
            <SchemaForm
              id={FORM_ID}
              label="Details"
              schema={answerSchema(request)}
              draftKey={request.id}
              serverErrors={decision.fieldErrors}
              onSubmit={(value) => approve({ value })}
            />
          )}
        </div>
        {request.action && <Changes before={request.action.args} after={edit ?? firstEdit ?? request.action.args} />}
        <ExternalStep request={request} />
        <Facts>
          <Stakes scopes={needed} risk={reclassified.data?.risk_level ?? request.risk_level} />
          <Fact label={CARD.why}>
            <Why request={request} />
          </Fact>
          <Fact label={CARD.allows}>
            <Allows
              request={request}
              needed={needed}
              args={args}
              terms={terms}
              fixed={obstacle !== undefined}
              onChange={(next) => decision.change({ terms: next })}
            />
          </Fact>
          <Fact label={CARD.silence}>
            <Deadline request={request} />
          </Fact>
        </Facts>
        <Steps request={request} />
        <Evidence request={request} />
        <AgentClaim request={request} />
        <RelatedDecisions request={request} />
      </CardBody>
      <DecisionBar
        request={request}
        decision={decision}
        label={`${allowLabel(request, terms)}${edit ? ', as edited' : ''}`}
        obstacle={obstacle}
        onSubmit={() => (hasForm || decision.draft.editing ? cardForm()?.requestSubmit() : approve({}))}
      />
    </>
  )
}
