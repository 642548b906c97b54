'use client'

import { type ReactElement, useState } from 'react'
import { Button, Card, Code, ConfirmDialog, Section } from '@/components/ui'
import { type Agent, revokeAgentKey, rotateAgentKey } from '@/lib/contract/agents'
import { useAction } from '@/lib/queries/api'
import { KeyDialog } from './key-dialog'
import { useManages } from './state'

export function KeySection({ agent }: { agent: Agent }): ReactElement {
  const manages = useManages(agent)
  const [asking, setAsking] = useState<'rotate' | 'revoke' | null>(null)
  const rotate = useAction(rotateAgentKey, { onSuccess: () => setAsking(null) })
  const revoke = useAction(revokeAgentKey, { onSuccess: () => setAsking(null) })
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
            <Button onClick={() => setAsking('rotate')}>Rotate key</Button>
            <Button variant="danger-quiet" onClick={() => setAsking('revoke')}>
              Revoke key
            </Button>
          </>
        )}
        {manages && !hasKey && <Button onClick={() => setAsking('rotate')}>Issue a new key</Button>}
      </Card>
      <ConfirmDialog
        open={asking === 'rotate'}
        title={hasKey ? 'Rotate the key?' : 'Issue a new key?'}
        description={
          hasKey
            ? 'The old key stops working at once. Grants and pending requests stay.'
            : 'Whoever holds it acts as this agent.'
        }
        confirmLabel="Make a new key"
        busy={rotate.isPending}
        error={rotate.error?.message}
        onConfirm={() => rotate.mutate({ params })}
        onClose={() => setAsking(null)}
      />
      <ConfirmDialog
        open={asking === 'revoke'}
        danger
        title="Revoke the key?"
        description="The key stops working at once, and the agent’s sessions, grants and pending requests end. Its history stays."
        confirmLabel="Revoke key"
        busy={revoke.isPending}
        error={revoke.error?.message}
        onConfirm={() => revoke.mutate({ params })}
        onClose={() => setAsking(null)}
      />
      {rotate.data && <KeyDialog agent={rotate.data} onClose={rotate.reset} />}
    </Section>
  )
}
