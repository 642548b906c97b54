import type { ReactElement } from 'react'
import { Badge, RevealedText } from '@/components/ui'
import type { Level } from '@/lib/contract/common'
import type { Grant } from '@/lib/contract/grants'
import { ScopeList } from './scope-list'

type Props = {
  grant: Pick<Grant, 'scopes' | 'lasts' | 'session' | 'action_digest' | 'exceptions' | 'suspended'>
  /** The agent's state, for a grant that is in force. */
  agent?: { level: Level; paused: boolean }
}

/** What a grant covers, and where. */
export function GrantScopes({ grant, agent }: Props): ReactElement {
  const { scopes, lasts, session, action_digest, exceptions = [] } = grant
  const suspended = agent && (grant.suspended || agent.paused || (agent.level === 'manual' && lasts !== 'once'))
  const extent = lasts !== 'once' ? '' : action_digest ? 'One exact action · ' : 'One call · '
  return (
    <div className="space-y-1">
      <ScopeList scopes={scopes} />
      <p className="wrap-anywhere text-muted text-xs">
        {suspended && (
          <Badge tone="warning" className="mr-1.5">
            Suspended
          </Badge>
        )}
        <RevealedText text={extent + (session ? `In session ${session}` : 'In any session')} />
      </p>
      <p className="wrap-anywhere text-warning text-xs empty:hidden">
        {exceptions.length > 0 && <RevealedText text={exceptions.join(' ')} />}
      </p>
    </div>
  )
}
