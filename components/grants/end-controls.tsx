'use client'

import { type ReactElement, useState } from 'react'
import { Button, ConfirmDialog, RevealedText, toast } from '@/components/ui'
import type { Named } from '@/lib/contract/common'
import { revokeGrants } from '@/lib/contract/grants'
import { endSession, type Session } from '@/lib/contract/sessions'
import { useAction } from '@/lib/queries/api'
import { plural } from '@/lib/rules/request-words'

/** Revokes the grants of one agent, or with none named, of all. */
export function RevokeAll({ agent }: { agent?: Named }): ReactElement {
  const [asking, setAsking] = useState(false)
  const revoke = useAction(revokeGrants, {
    onSuccess: ({ revoked }) => {
      setAsking(false)
      toast(`Revoked ${plural(revoked, 'grant')}.`)
    },
  })
  return (
    <>
      <Button variant="danger-quiet" size={agent ? 'sm' : 'md'} onClick={() => setAsking(true)}>
        {agent ? 'Revoke its grants' : 'Revoke all'}
      </Button>
      <ConfirmDialog
        danger
        open={asking}
        onClose={() => setAsking(false)}
        title={agent ? `Revoke every grant of ${agent.name}?` : 'Revoke every grant of every agent?'}
        description="The next call that needs one will ask a person. Calls already allowed are not stopped."
        confirmLabel="Revoke all"
        busy={revoke.isPending}
        error={revoke.error?.message}
        onConfirm={() => revoke.mutate({ body: { agent_id: agent?.id } })}
      />
    </>
  )
}

export function EndSession({ session }: { session: Session }): ReactElement {
  const [asking, setAsking] = useState(false)
  const end = useAction(endSession, {
    onSuccess: () => {
      setAsking(false)
      toast('The session has ended.')
    },
  })
  return (
    <>
      <Button size="sm" onClick={() => setAsking(true)}>
        End session
      </Button>
      <ConfirmDialog
        danger
        open={asking}
        onClose={() => setAsking(false)}
        title="End this session?"
        description={
          <RevealedText text={`The grants of ${session.name} end with it, and its waiting calls are cancelled.`} />
        }
        confirmLabel="End session"
        busy={end.isPending}
        error={end.error?.message}
        onConfirm={() => end.mutate({ body: { session: session.name, agent_id: session.agent.id } })}
      />
    </>
  )
}
