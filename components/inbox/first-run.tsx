'use client'

import { Send } from 'lucide-react'
import Link from 'next/link'
import type { ReactElement, ReactNode } from 'react'
import { useAction } from '@/components/queries/api'
import { Button, Code, CodeBlock, FieldError, Logo } from '@/components/ui'
import { sendTestRequest } from '@/lib/contract/request-operations'

function Step({ number, title, children }: { number: number; title: string; children: ReactNode }): ReactElement {
  return (
    <li className="flex gap-3 p-4">
      <span
        aria-hidden
        className="grid size-5 shrink-0 place-items-center rounded-full bg-hover font-medium text-muted text-xs"
      >
        {number}
      </span>
      <div className="min-w-0 flex-1 space-y-2">
        <h3 className="font-medium">{title}</h3>
        {children}
      </div>
    </li>
  )
}

/** Shown until an agent has called: the shortest way to a first answer. */
export function FirstRun({ onSent }: { onSent: (id: string) => void }): ReactElement {
  const { mutate, isPending, error } = useAction(sendTestRequest, { onSuccess: ({ id }) => onSent(id) })
  return (
    <div className="mx-auto w-full max-w-xl space-y-5 px-4 py-8">
      <div className="space-y-1">
        <Logo className="mb-4 size-9" />
        <h2 className="font-semibold text-lg tracking-tight">Your agents’ questions land here</h2>
        <p className="text-muted">
          An agent works by itself, and calls you only at a fork: a preference, a missing fact, a step that needs your
          consent.
        </p>
      </div>
      <ol className="divide-y rounded-lg border shadow-card">
        <Step number={1} title="See what a request looks like">
          <Button variant="primary" icon={Send} busy={isPending} onClick={() => mutate({})}>
            Send a test request
          </Button>
          <FieldError>{error?.message}</FieldError>
        </Step>
        <Step number={2} title="Connect a coding agent, from its project’s folder">
          <CodeBlock code={`BECKON_URL=${location.origin} beckon connect claude-code`} label="Copy the command" />
          <p className="text-muted">
            Or <Code>codex</Code>, <Code>gemini</Code> or <Code>cursor</Code>. For MCP, REST or the TypeScript client,{' '}
            <Link href="/agents" className="link">
              create an agent
            </Link>
            .
          </p>
        </Step>
      </ol>
      <p role="status" className="flex items-center gap-2 text-muted">
        <span aria-hidden className="size-2 animate-pulse rounded-full bg-accent" />
        Waiting for the first agent…
      </p>
    </div>
  )
}
