import type { ReactElement } from 'react'
import { Badge, RevealedText } from '@/components/ui'
import type { Level } from '@/lib/contract/common'
import type { Grant } from '@/lib/contract/grants'
import { capitalize, plural } from '@/lib/core/wording/grammar'
import { describeCover, describeReach } from '@/lib/core/wording/grant-words'
import { ScopeList } from './scope-list'

const SCOPES_SHOWN = 2

type Props = {
  grant: Pick<Grant, 'scopes' | 'remotes' | 'lasts' | 'session' | 'action_digest' | 'exceptions' | 'suspended'>
  /** The agent's state, for a grant that is in force. */
  agent?: { level: Level; paused: boolean }
}

/** A grant's scopes as a sentence, with the scopes themselves behind it, folded if they are many. */
export function GrantSentence({ scopes, remotes = {} }: Pick<Grant, 'scopes' | 'remotes'>): ReactElement {
  const reach = describeReach(scopes)
  const bound = Object.entries(remotes).map(([name, address]) => `Only while ${name} is ${address}.`)
  return (
    <div className="wrap-anywhere space-y-0.5">
      <p>
        <RevealedText text={describeCover(scopes)} />{' '}
        {reach && <span className="text-warning">{capitalize(reach)}.</span>}
      </p>
      {bound.length > 0 && (
        <p className="text-muted text-xs">
          <RevealedText text={bound.join(' ')} />
        </p>
      )}
      {scopes.length > SCOPES_SHOWN ? (
        <details>
          <summary className="w-fit cursor-pointer text-muted text-xs leading-6 touch:leading-11">
            {plural(scopes.length, 'scope')}
          </summary>
          <ScopeList scopes={scopes} />
        </details>
      ) : (
        <ScopeList scopes={scopes} empty="" />
      )}
    </div>
  )
}

/** What a grant covers, and where. */
export function GrantScopes({ grant, agent }: Props): ReactElement {
  const { scopes, lasts, session, action_digest, exceptions = [] } = grant
  const suspended = agent && (grant.suspended || agent.paused || (agent.level === 'manual' && lasts !== 'once'))
  const extent = lasts !== 'once' ? '' : action_digest ? 'One exact action · ' : 'One call · '
  return (
    <div className="space-y-1">
      <GrantSentence scopes={scopes} remotes={grant.remotes} />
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
