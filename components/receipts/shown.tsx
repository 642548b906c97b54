'use client'

import type { ReactElement } from 'react'
import { RiskBadge, ScopeList } from '@/components/shared'
import { ActionView } from '@/components/shared/action-view'
import { Changes } from '@/components/shared/changes'
import { FoldedText } from '@/components/shared/folded-text'
import { PushFacts } from '@/components/shared/push-facts'
import { Card, Fact, Facts, Markdown, RevealedText } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import { stringifyJson } from '@/lib/contract/json'
import type { Receipt } from '@/lib/contract/receipts'
import type { BeckonRequest } from '@/lib/contract/requests'
import { withSubjects } from '@/lib/core/scopes/pushes'
import { describeAction } from '@/lib/core/wording/action-words'

type Fields = Partial<Pick<BeckonRequest, 'question' | 'context' | 'action' | 'scopes' | 'risk_level' | 'findings'>> & {
  approved_args?: JsonObject | null
  comment?: string | null
  first_comment?: string
}

export function titleOf({ shown }: Receipt): string {
  if (shown === null) return 'An erased request'
  const { question = 'Granted in advance', action, approved_args } = shown as Fields
  return action && approved_args
    ? `With edited arguments: ${describeAction({ ...action, args: approved_args })}`
    : question
}

/** The request as the card had it. The whole record follows, so that nothing signed is left out. */
export function Shown({ receipt }: { receipt: Receipt }): ReactElement {
  const { shown, approvers } = receipt
  if (shown === null)
    return (
      <Card className="space-y-4">
        <p className="text-muted">The request was erased. The receipt still signs its digest, and what was granted.</p>
        <Facts className="empty:hidden">
          <PushFacts found={receipt} />
        </Facts>
      </Card>
    )
  const { question, context, action, scopes, risk_level, findings, approved_args, comment, first_comment } =
    shown as Fields
  return (
    <Card className="space-y-4">
      <p className="wrap-anywhere font-medium">
        <RevealedText text={question ? titleOf(receipt) : 'The terms of a grant in advance. No agent asked for it.'} />
      </p>
      {action && <ActionView action={{ ...action, args: approved_args ?? action.args }} />}
      {action && approved_args && <Changes before={action.args} after={approved_args} />}
      <Facts className="empty:hidden">
        <PushFacts found={{ pushes: withSubjects(receipt.pushes, findings?.pushes) }} />
        {question && scopes && (
          <Fact label="Effects">
            <ScopeList explained scopes={scopes} />
          </Fact>
        )}
        {risk_level && (
          <Fact label="Risk">
            <RiskBadge risk={risk_level} />
          </Fact>
        )}
        {findings?.why && (
          <Fact label="Why it asked">
            <RevealedText text={findings.why} />
          </Fact>
        )}
        {context && (
          <Fact label="The agent’s claim">
            <Markdown text={context} />
          </Fact>
        )}
        {[first_comment, comment].slice(-approvers.length).map((note, index) => {
          const person = approvers[index]?.person
          return (
            note &&
            person && (
              <Fact key={person.id} label={`Note from ${person.name}`}>
                <RevealedText text={note} />
              </Fact>
            )
          )
        })}
      </Facts>
      <details className="print:hidden">
        <summary className="text-muted leading-6 touch:leading-11">The whole record</summary>
        <div className="mt-2 overflow-clip rounded-lg border bg-subtle">
          <FoldedText text={stringifyJson(shown, null, 2)} />
        </div>
      </details>
    </Card>
  )
}
