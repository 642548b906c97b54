'use client'

import type { ReactElement } from 'react'
import { Button, RevealedText, toast } from '@/components/ui'
import { endSession } from '@/lib/contract/session-operations'
import type { Session } from '@/lib/contract/sessions'
import { nameSession } from '@/lib/core/wording/session-words'
import { ConfirmButton } from './confirm-action'

export function EndSession({ session }: { session: Session }): ReactElement {
  return (
    <ConfirmButton
      button={(ask) => (
        <Button size="sm" aria-label={`End session ${session.name}`} onClick={ask}>
          End session
        </Button>
      )}
      danger
      title="End this session?"
      description={
        <RevealedText
          text={`The grants of “${nameSession(session)}” end with it, and its waiting calls are cancelled. A connected coding agent can make no call until someone types at its terminal. To stop any other agent, pause it.`}
        />
      }
      confirmLabel="End session"
      operation={endSession}
      input={{ body: { session: session.name, agent_id: session.agent.id } }}
      onDone={() => toast('The session has ended.')}
    />
  )
}
