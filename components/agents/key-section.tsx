'use client'

import { type ReactElement, useState } from 'react'
import { useThisPhone } from '@/components/phones/use-phones'
import { useMe } from '@/components/queries/api'
import { ConfirmAction } from '@/components/shared/confirm-action'
import { Button, Card, Code, Section } from '@/components/ui'
import { type Agent, type AgentWithKey, revokeAgentKey, rotateAgentKey } from '@/lib/contract/agents'
import { KeyDialog } from './key-dialog'
import { useManages } from './state'

export function KeySection({ agent }: { agent: Agent }): ReactElement {
  const manages = useManages(agent)
  const [asking, setAsking] = useState<'rotate' | 'revoke' | null>(null)
  const [issued, setIssued] = useState<AgentWithKey>()
  const me = useMe()
  const onPhone = useThisPhone()
  const params = { id: agent.id }
  const hasKey = agent.key_hint !== null
  return (
    <Section title="Key">
      <Card className="flex flex-wrap items-center gap-2">
        <p className="flex-1 basis-56 text-muted">
          {hasKey ? (
            <>
              It ends in <Code>{agent.key_hint}</Code>. Only its hash is stored.
            </>
          ) : (
            'This agent cannot reach Beckon until it has a new key.'
          )}
        </p>
        {manages && hasKey && (
          <>
            {!onPhone && <Button onClick={() => setAsking('rotate')}>Rotate key</Button>}
            <Button variant="danger-quiet" onClick={() => setAsking('revoke')}>
              Revoke key
            </Button>
          </>
        )}
        {manages && !hasKey && !onPhone && <Button onClick={() => setAsking('rotate')}>Issue a new key</Button>}
      </Card>
      {asking === 'rotate' && (
        <ConfirmAction
          title={hasKey ? 'Rotate the key?' : 'Issue a new key?'}
          description={
            hasKey
              ? 'The old key stops working at once. Grants and pending requests stay.'
              : 'Whoever holds it acts as this agent.'
          }
          confirmLabel="Make a new key"
          operation={rotateAgentKey}
          input={{ params }}
          onDone={setIssued}
          onClose={() => setAsking(null)}
        >
          {agent.paused && (
            <p>The agent stays paused until {agent.admin_limits.paused ? 'an admin resumes it' : 'it is resumed'}.</p>
          )}
        </ConfirmAction>
      )}
      {asking === 'revoke' && (
        <ConfirmAction
          danger
          title="Revoke the key?"
          description="The key stops working at once, and the agent’s sessions, grants and pending requests end. Its history stays."
          confirmLabel="Revoke key"
          operation={revokeAgentKey}
          input={{ params }}
          onClose={() => setAsking(null)}
        >
          {me.id !== agent.owner_id && (
            <p>
              This also pauses the agent until an admin resumes it, so that its owner cannot bring it back with a new
              key.
            </p>
          )}
        </ConfirmAction>
      )}
      {issued && <KeyDialog agent={issued} onClose={() => setIssued(undefined)} />}
    </Section>
  )
}
