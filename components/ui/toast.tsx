'use client'

import { CircleAlert, CircleCheck } from 'lucide-react'
import { type ReactElement, type ReactNode, useSyncExternalStore } from 'react'

type Kind = 'success' | 'error' | 'spoken'
type Message = { id: number; kind: Kind; content: ReactNode }

const SHOWN_MS = { success: 6000, error: 10_000, spoken: 5000 }
const NONE: Message[] = []
const listeners = new Set<() => void>()
let messages = NONE
let lastId = 0

function publish(next: Message[]): void {
  messages = next
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

function show(kind: Kind, content: ReactNode): void {
  const id = ++lastId
  publish([...messages.filter((message) => message.kind !== kind), { id, kind, content }])
  setTimeout(() => publish(messages.filter((message) => message.id !== id)), SHOWN_MS[kind])
}

export function toast(content: ReactNode): void {
  show('success', content)
}

export function toastError(error: Error): void {
  show('error', error.message)
}

/** Tells a screen reader, politely, and draws nothing. */
export function announce(text: string): void {
  show('spoken', text)
}

/** Mounted once, by the root layout. */
export function Toaster(): ReactElement {
  const shown = useSyncExternalStore(
    subscribe,
    () => messages,
    () => NONE,
  )
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-3 top-14 z-50 flex flex-col items-center gap-2 md:top-auto md:bottom-28 md:left-4 md:items-start"
    >
      {shown.map(({ id, kind, content }) =>
        kind === 'spoken' ? (
          <p key={id} className="sr-only">
            {content}
          </p>
        ) : (
          <div
            key={id}
            className="flex max-w-sm animate-enter gap-2.5 rounded-lg border bg-raised px-3.5 py-2.5 shadow-pop [&_:is(a,button)]:pointer-events-auto"
          >
            {kind === 'error' ? (
              <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0 text-danger" />
            ) : (
              <CircleCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-success" />
            )}
            <div className="wrap-anywhere min-w-0">{content}</div>
          </div>
        ),
      )}
    </div>
  )
}
