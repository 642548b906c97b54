import type { ReactElement, ReactNode } from 'react'
import { RevealedText } from '@/components/ui'
import { isJsonObject } from '@/lib/contract/common'
import type { Action } from '@/lib/contract/requests'
import { FoldedText } from './folded-text'

type Part = { label?: string; text: string; diff?: boolean }

const SUBJECTS = new Map([
  ['shell', 'command'],
  ['read_file', 'path'],
  ['write_file', 'path'],
  ['delete_file', 'path'],
  ['fetch', 'url'],
])

function isChange(value: unknown): value is { path: string; diff: string } {
  return (
    isJsonObject(value) &&
    typeof value.path === 'string' &&
    typeof value.diff === 'string' &&
    Object.keys(value).length === 2
  )
}

/** Every argument appears, whatever the tool. Those of an unknown tool stay JSON, so `"1"` and `1` look different. */
function partsOf({ tool, args }: Action): Part[] {
  const rest = new Map(Object.entries(args))
  const parts: Part[] = []
  const subject = SUBJECTS.get(tool)
  for (const name of subject ? [subject, 'content'] : []) {
    const text = rest.get(name)
    if (typeof text === 'string' && rest.delete(name))
      parts.push({ label: name === subject ? undefined : 'Content', text })
  }
  if (tool === 'edit_files' && Array.isArray(args.changes) && args.changes.every(isChange) && rest.delete('changes')) {
    parts.push(...args.changes.map(({ path, diff }) => ({ label: path, text: diff, diff: true })))
  }
  if (rest.size === 0 && parts.length > 0) return parts
  const text = JSON.stringify(Object.fromEntries(rest), null, 2)
  return [...parts, { label: parts.length > 0 ? 'Other arguments' : undefined, text }]
}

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
