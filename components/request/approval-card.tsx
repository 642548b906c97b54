'use client'

import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react'
import { useMe } from '@/components/queries/api'
import { usePreview } from '@/components/queries/requests'
import { SchemaForm } from '@/components/schema-form'
import { ActionView } from '@/components/shared/action-view'
import { Changes } from '@/components/shared/changes'
import { PushFacts } from '@/components/shared/push-facts'
import { Fact, Facts, FieldError } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import { isJsonObject, stringifyJson } from '@/lib/contract/json'
import { allowLabel, defaultTerms, presetsFor, termsStillFit } from '@/lib/core/decisions/offered-terms'
import { answerSchema } from '@/lib/core/forms/answer-schema'
import { CARD, obstacleFor } from '@/lib/core/wording/card-words'
import { Allows } from './allows'
import { Approvers, Stakes, Steps } from './approval-parts'
import { AgentClaim, CardBody, cardForm, ExternalStep } from './card-parts'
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
  const { draft } = decision
  const edit =
    draft.editing && isJsonObject(typed) && stringifyJson(typed) !== stringifyJson(action?.args) ? typed : undefined
  const pausedEdit = useAfterPause(edit)
  const args = pausedEdit ?? firstEdit
  const preview = usePreview(request.id, { args }, args !== undefined)
  const refusal = pausedEdit === edit ? preview.error : null
  // Only the server knows what an edit needs. Until it replies, the card shows no scopes or risk.
  const stakes = !(edit ?? firstEdit) ? request : pausedEdit === edit && !refusal ? preview.data : undefined
  const needed = stakes?.scopes
  const found = stakes === request ? request.findings : stakes && preview.data?.found
  const outdated = draft.terms && needed && !termsStillFit(draft.terms, draft.termsFor ?? [], needed, request)
  const terms = (presetsFor(request).length > 0 && !outdated && draft.terms) || defaultTerms(request)
  // Until the scopes are known, only the person's own edit can be allowed, and only once.
  const waiting = !needed && (terms.lasts !== 'once' || !edit)

  const obstacle = obstacleFor(request, me.id, edit !== undefined)
  // The arguments on screen always go along, so an edit that a colleague made this instant is not approved unseen.
  function approve(given: { args?: JsonObject; value?: unknown }): void {
    if (!waiting) decision.approve({ grant: terms, args: action?.args, ...given })
  }
  const chooseToAllow = (): unknown => draft.denying && decision.change({ denying: false })
  return (
    <>
      <CardBody request={request}>
        <Approvers request={request} />
        <div
          className="flex flex-col gap-4 empty:hidden"
          onKeyDownCapture={keepEnterFromSubmitting}
          onChangeCapture={chooseToAllow}
        >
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
              {...decision.form}
              label="Details"
              schema={answerSchema(request)}
              onSubmit={(value) => approve({ value })}
            />
          )}
        </div>
        {request.action && <Changes before={request.action.args} after={edit ?? firstEdit ?? request.action.args} />}
        <ExternalStep request={request} />
        <Facts>
          {found && <PushFacts found={found} />}
          {stakes ? (
            <Stakes scopes={stakes.scopes} risk={stakes.risk_level} request={request} found={found} />
          ) : (
            <Fact label={CARD.stakes}>
              {refusal ? <FieldError>{refusal.message}</FieldError> : <p className="text-muted">Checking the edit…</p>}
            </Fact>
          )}
          <Why request={request} />
          <Fact label={CARD.allows}>
            {needed ? (
              <Allows
                request={request}
                needed={needed}
                args={args}
                terms={terms}
                fixed={obstacle !== undefined}
                onChange={(next) => decision.change({ terms: next, termsFor: needed, denying: false })}
              />
            ) : (
              <p className="text-muted">Not known until the edit passes its check.</p>
            )}
            {outdated && (
              <p className="mt-1.5 text-warning">The action now needs other scopes, so your terms were reset.</p>
            )}
          </Fact>
          {request.passkey_required && <Fact label="Passkey">{CARD.needsPasskey}</Fact>}
          <Deadline request={request} />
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
        waiting={waiting}
        onSubmit={() => (hasForm || draft.editing ? cardForm()?.requestSubmit() : approve({}))}
      />
    </>
  )
}
