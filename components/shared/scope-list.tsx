import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'
import { RevealedText } from '@/components/ui'
import { scopeRisk } from '@/lib/core/scopes/scopes'
import { describeScope } from '@/lib/core/wording/scope-words'

export function ScopeChip({ scope }: { scope: string }): ReactElement {
  const high = scopeRisk(scope) === 'high'
  return (
    <code
      title={`${describeScope(scope)}${high ? ' (high risk)' : ''}`}
      className={clsx(
        'wrap-anywhere inline-block max-w-full rounded px-1.5 py-0.5 font-mono font-normal text-xs',
        high ? 'bg-danger-soft text-danger' : 'bg-hover text-ink',
      )}
    >
      <RevealedText text={scope} />
    </code>
  )
}

type ScopeListProps = {
  scopes: readonly string[]
  /** One a line, each after its meaning in plain words. */
  explained?: boolean
  empty?: ReactNode
}

export function ScopeList({ scopes, explained, empty = 'No scopes' }: ScopeListProps): ReactElement {
  if (scopes.length === 0) return <span className="text-muted">{empty}</span>
  return (
    <ul className={clsx('flex gap-1', explained ? 'flex-col' : 'flex-wrap')}>
      {[...new Set(scopes)].map((scope) => (
        <li key={scope} className="flex min-w-0 flex-wrap items-baseline gap-x-2">
          {explained && (
            <span className="wrap-anywhere">
              <RevealedText text={describeScope(scope)} />
            </span>
          )}
          <ScopeChip scope={scope} />
        </li>
      ))}
    </ul>
  )
}
