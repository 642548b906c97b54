import { structuredPatch } from 'diff'
import type { ReactNode } from 'react'
import { RevealedText } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import { CardSection } from './card-parts'
import { FoldedText } from './folded-text'

// Past this a comparison would hold up typing, and both versions are shown whole instead.
const MOST_CHANGED_LINES = 500

function changedLines(before: unknown, after: unknown): string {
  // Quotes are left off only between two texts, so a change of type always shows.
  const bothText = typeof before === 'string' && typeof after === 'string'
  const [old = '', now = ''] = [before, after].map((value) =>
    value === undefined ? '' : `${bothText ? value : JSON.stringify(value, null, 2)}\n`,
  )
  const patch = structuredPatch('', '', old, now, '', '', { context: 2, maxEditLength: MOST_CHANGED_LINES })
  if (patch) return patch.hunks.map(({ lines }) => lines.join('\n')).join('\n@@\n')
  return old.replace(/^(?=.)/gm, '-') + now.replace(/^(?=.)/gm, '+')
}

/** Before and after, for each argument that an edit changed. */
export function Changes({ before, after }: { before: JsonObject; after: JsonObject }): ReactNode {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))]
  const names = [...new Set([...old.keys(), ...now.keys()])].filter(
    (name) => JSON.stringify(old.get(name)) !== JSON.stringify(now.get(name)),
  )
  if (names.length === 0) return null
  return (
    <CardSection title="Before and after">
      <div className="divide-y overflow-clip rounded-lg border bg-subtle">
        {names.map((name) => (
          <div key={name}>
            <p className="wrap-anywhere px-3 pt-2 font-mono text-muted text-xs">
              <RevealedText text={name} />
            </p>
            <FoldedText diff text={changedLines(old.get(name), now.get(name))} />
          </div>
        ))}
      </div>
    </CardSection>
  )
}
