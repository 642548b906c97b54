'use client'

import { type ReactElement, useState } from 'react'
import { ConfirmAction } from '@/components/shared/confirm-action'
import { Button, toast } from '@/components/ui'
import type { Named } from '@/lib/contract/common'
import { revokeGrants } from '@/lib/contract/grants'
import { plural } from '@/lib/core/wording/request-words'

/** Revokes the grants of one agent, or with none named, of all. */
export function RevokeAll({ agent }: { agent?: Named }): ReactElement {
  const [asking, setAsking] = useState(false)
  return (
    <>
      <Button variant="danger-quiet" size={agent ? 'sm' : 'md'} onClick={() => setAsking(true)}>
        {agent ? 'Revoke its grants' : 'Revoke all'}
      </Button>
      {asking && (
        <ConfirmAction
          danger
          onClose={() => setAsking(false)}
          title={agent ? `Revoke every grant of ${agent.name}?` : 'Revoke every grant of every agent?'}
          description="The next call that needs one will ask a person. Calls already allowed are not stopped."
          confirmLabel="Revoke all"
          operation={revokeGrants}
          input={{ body: { agent_id: agent?.id } }}
          onDone={({ revoked }) => toast(`Revoked ${plural(revoked, 'grant')}.`)}
        />
      )}
    </>
  )
}
