'use client'

import type { ReactElement } from 'react'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { Button, toast } from '@/components/ui'
import type { Named } from '@/lib/contract/common'
import { revokeGrants } from '@/lib/contract/grants'
import { plural } from '@/lib/core/wording/grammar'

/** Revokes the grants of one agent, or with none named, of all. */
export function RevokeAll({ agent }: { agent?: Named }): ReactElement {
  return (
    <ConfirmButton
      button={(ask) => (
        <Button variant="danger-quiet" size={agent ? 'sm' : 'md'} onClick={ask}>
          {agent ? 'Revoke its grants' : 'Revoke all'}
        </Button>
      )}
      danger
      title={agent ? `Revoke every grant of ${agent.name}?` : 'Revoke every grant of every agent?'}
      description="The next call that needs one will ask a person. Calls already allowed are not stopped."
      confirmLabel="Revoke all"
      operation={revokeGrants}
      input={{ body: { agent_id: agent?.id } }}
      onDone={({ revoked }) => toast(`Revoked ${plural(revoked, 'grant')}.`)}
    />
  )
}
