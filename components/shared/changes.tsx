import type { ReactNode } from 'react'
import { RevealedText } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import { CARD } from '@/lib/core/wording/card-words'
import { changesBetween } from '@/lib/core/wording/edit-changes'
import { CardSection } from './card-section'
import { FoldedText } from './folded-text'

/** Before and after, for each argument that an edit changed. */
export function Changes({ before, after }: { before: JsonObject; after: JsonObject }): ReactNode {
  const changes = changesBetween(before, after)
  if (changes.length === 0) return null
  return (
    <CardSection title={CARD.changes}>
      <div className="divide-y overflow-clip rounded-lg border bg-subtle">
        {changes.map(({ name, diff }) => (
          <div key={name}>
            <p className="wrap-anywhere px-3 pt-2 font-mono text-muted text-xs">
              <RevealedText text={name} />
            </p>
            <FoldedText diff text={diff} />
          </div>
        ))}
      </div>
    </CardSection>
  )
}
