import type { ReactElement, ReactNode } from 'react'
import { RevealedText } from '@/components/ui'
import type { Action } from '@/lib/contract/requests'
import { partsOf } from '@/lib/core/wording/action-parts'
import { FoldedText } from './folded-text'

/** The exact call: its command, path, address, diff or arguments. */
export function ActionView({ action, controls }: { action: Action; controls?: ReactNode }): ReactElement {
  return (
    <figure aria-label="The exact action" className="min-w-0 divide-y overflow-clip rounded-lg border bg-subtle">
      <div className="flex min-h-8 items-center gap-1 pr-0.5 pl-3">
        <p className="wrap-anywhere min-w-0 flex-1 py-1 font-mono text-muted text-xs">
          <span className="font-medium text-ink">
            <RevealedText text={action.tool} />
          </span>
          {action.cwd && <RevealedText text={` in ${action.cwd}`} />}
        </p>
        {controls}
      </div>
      {partsOf(action).map(({ label, ...part }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one file may be changed twice, and the parts never reorder
        <div key={index}>
          {label && (
            <p className="wrap-anywhere px-3 pt-2 font-mono text-muted text-xs">
              <RevealedText text={label} />
            </p>
          )}
          <FoldedText {...part} />
        </div>
      ))}
    </figure>
  )
}
