'use client'

import type { ReactElement } from 'react'
import { useOperation } from '@/components/queries/api'
import { RiskBadge } from '@/components/shared'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { GrantSentence } from '@/components/shared/grant-scopes'
import { Button, ListCard, RevealedText, Section, toast } from '@/components/ui'
import { createGrant } from '@/lib/contract/grants'
import { listSuggestions, SUGGESTIONS, type Suggestion } from '@/lib/contract/insights'
import { exactDuration } from '@/lib/core/decisions/offered-terms'
import { plural } from '@/lib/core/wording/grammar'

const { grantDays, historyDays, minApprovals } = SUGGESTIONS
const NONE = (
  <p className="p-4 text-muted">
    None. One appears when the same kind of step was approved {minApprovals} times and never denied.
  </p>
)

function SuggestionRow({ suggestion, onGranted }: { suggestion: Suggestion; onGranted: () => void }): ReactElement {
  const { agent, scopes, remotes, risk_level, approvals, would_have_saved, ttl_seconds } = suggestion
  const time = exactDuration(ttl_seconds)
  return (
    <li className="flex flex-wrap items-center gap-3 p-4">
      <div className="min-w-0 flex-1 basis-64 space-y-1">
        <p className="wrap-anywhere font-medium">
          <RevealedText text={agent.name} /> {risk_level === 'high' && <RiskBadge risk="high" />}
        </p>
        <GrantSentence scopes={scopes} remotes={remotes} />
        <p className="text-muted text-xs">
          Approved {approvals} times, never denied. It would have saved {plural(would_have_saved, 'prompt')} in the last{' '}
          {grantDays} days.
        </p>
      </div>
      <ConfirmButton
        button={(ask) => <Button onClick={ask}>Allow for {time}</Button>}
        title={`Allow for ${time}?`}
        description={
          <>
            <RevealedText text={agent.name} /> may then do this in any session, any number of times, without asking.
            {risk_level === 'high' && ' Such steps can be irreversible.'}
          </>
        }
        confirmLabel="Grant"
        operation={createGrant}
        input={{
          query: { join: 'true' },
          body: { agent_id: agent.id, scopes, remotes, lasts: 'standing', ttl_seconds },
        }}
        onDone={() => {
          toast(`Granted for ${time}. The Grants page can revoke it.`)
          onGranted()
        }}
      >
        <GrantSentence scopes={scopes} remotes={remotes} />
      </ConfirmButton>
    </li>
  )
}

export function Suggestions({ agentId }: { agentId: string }): ReactElement {
  const query = useOperation(listSuggestions, { query: { agent_id: agentId } }, { live: false })
  return (
    <Section
      title="Suggested grants"
      description={`From the last ${historyDays} days, within your own authority. Nothing applies until you accept it.`}
    >
      <ListCard label="Suggested grants" query={query} empty={NONE}>
        {({ items }) =>
          items.map((suggestion) => (
            <SuggestionRow
              key={[suggestion.agent.id, ...suggestion.scopes].join('\n')}
              suggestion={suggestion}
              onGranted={() => query.refetch()}
            />
          ))
        }
      </ListCard>
    </Section>
  )
}
