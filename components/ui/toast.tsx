'use client'

import { CircleAlert, CircleCheck } from 'lucide-react'
import { type ReactElement, type ReactNode, useSyncExternalStore } from 'react'
import { createListeners } from './listeners'

type Kind = 'success' | 'error' | 'spoken'
type Message = { id: number; kind: Kind; content: ReactNode }

const SHOWN_MS = { success: 6000, error: 10_000, spoken: 5000 }
const NONE: Message[] = []
const { subscribe, notify } = createListeners()
let messages = NONE
let lastId = 0

function publish(next: Message[]): void {
  messages = next
  notify()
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
    // On a phone it lies over the top bar, beside the menu, where it hides nothing of the next card.
    <div
      aria-live="polite"
      className="pointer-events-none fixed top-0.5 right-14 left-2 z-50 flex flex-col gap-2 md:top-auto md:bottom-28 md:left-4 md:items-start"
    >
      {shown.map(({ id, kind, content }) =>
        kind === 'spoken' ? (
          <p key={id} className="sr-only">
            {content}
          </p>
        ) : (
          <div
            key={id}
            className="flex max-w-sm animate-enter gap-2.5 rounded-lg border bg-raised px-3.5 shadow-pop max-md:min-h-11 max-md:items-center md:py-2.5 [&_:is(a,button)]:pointer-events-auto"
          >
            {kind === 'error' ? (
              <CircleAlert aria-hidden className="size-4 shrink-0 text-danger md:mt-0.5" />
            ) : (
              <CircleCheck aria-hidden className="size-4 shrink-0 text-success md:mt-0.5" />
            )}
            <div className="wrap-anywhere min-w-0 flex-1">{content}</div>
          </div>
        ),
      )}
    </div>
  )
}
