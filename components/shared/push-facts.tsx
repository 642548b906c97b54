import type { ReactElement, ReactNode } from 'react'
import { Badge, Fact, RevealedText } from '@/components/ui'
import type { Push } from '@/lib/contract/facts'
import { CARD } from '@/lib/core/wording/card-words'
import {
  COMMITS_SHOWN,
  describePush,
  type Found,
  type PushWords,
  pushesToShow,
} from '@/lib/core/wording/evidence-words'
import { plural } from '@/lib/core/wording/grammar'

function Commits({ commits }: Pick<PushWords, 'commits'>): ReactElement {
  return (
    <ul className="empty:hidden">
      {commits.map(({ id, subject }) => (
        <li key={id} className="flex items-baseline gap-2">
          <code className="shrink-0 font-mono text-muted text-xs">{id}</code>
          <span className="min-w-0">
            <RevealedText text={subject} />
          </span>
        </li>
      ))}
    </ul>
  )
}

function OnePush({ push }: { push: Push }): ReactElement {
  const { target, warnings, address, contents, commits, unlisted } = describePush(push)
  const folded = commits.slice(COMMITS_SHOWN)
  return (
    <div className="space-y-0.5">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <span className="min-w-0 font-medium">
          <RevealedText text={target} />
        </span>
        {warnings.map((warning) => (
          <Badge key={warning} tone="danger">
            {warning}
          </Badge>
        ))}
        {address && (
          <span className="min-w-0 text-muted text-xs">
            <RevealedText text={address} />
          </span>
        )}
      </p>
      <p className="empty:hidden">{contents.join(' ')}</p>
      <Commits commits={commits.slice(0, COMMITS_SHOWN)} />
      {folded.length > 0 && (
        <details>
          <summary className="text-muted leading-6 touch:leading-11">
            {plural(folded.length + unlisted, 'earlier commit')}
          </summary>
          <Commits commits={folded} />
          {unlisted > 0 && <p className="text-muted">And {unlisted} more.</p>}
        </details>
      )}
    </div>
  )
}

/** Where each push goes, and what it takes there. */
export function PushFacts({ found }: { found: Found }): ReactNode {
  const pushes = pushesToShow(found)
  if (pushes.length === 0) return null
  return (
    <Fact label={CARD.pushes}>
      <div className="space-y-2">
        {pushes.map((push) => (
          <OnePush key={JSON.stringify(push)} push={push} />
        ))}
      </div>
    </Fact>
  )
}
