import type { ReactElement, ReactNode } from 'react'
import { CopyButton } from './copy-button'
import { RevealedText } from './revealed-text'

/** Exact text that wraps, with a copy button. `label` names that button: "Copy the command". */
export function CodeBlock({ code, label }: { code: string; label?: string }): ReactElement {
  return (
    <div className="flex min-w-0 items-start rounded-lg border bg-subtle">
      <pre className="wrap-anywhere min-w-0 flex-1 self-center whitespace-pre-wrap py-2 pl-3 font-mono text-code text-ink">
        <RevealedText text={code} />
      </pre>
      <div className="flex p-1">
        <CopyButton text={code} label={label} />
      </div>
    </div>
  )
}

export function Code({ children }: { children: ReactNode }): ReactElement {
  return <code className="wrap-anywhere rounded bg-hover px-1 py-px font-mono text-ink text-xs">{children}</code>
}
