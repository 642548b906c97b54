'use client'

import { type ReactElement, useSyncExternalStore } from 'react'

const listeners = new Set<() => void>()
let timer: ReturnType<typeof setInterval> | undefined

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) {
    timer = setInterval(() => {
      for (const tick of listeners) tick()
    }, 1000)
  }
  listeners.add(listener)
  return () => {
    listeners.delete(listener)
    if (listeners.size === 0) clearInterval(timer)
  }
}

/** A value worked out from the clock each second. The component draws again only when the value changes. */
export function useClock<Value extends string | number | boolean>(read: (now: number) => Value): Value {
  const snapshot = (): Value => read(Date.now())
  return useSyncExternalStore(subscribe, snapshot, snapshot)
}

/** "45 s", "4 min", "3 h", "2 days". */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 60) return `${seconds} s`
  const minutes = Math.round(seconds / 60)
  if (minutes < 60) return `${minutes} min`
  const hours = Math.round(minutes / 60)
  return hours < 48 ? `${hours} h` : `${Math.round(hours / 24)} days`
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

export function formatDateTime(time: string | number | Date): string {
  return DATE_TIME.format(new Date(time))
}

/** "4 min ago" or "in 3 h", kept current, with the exact time as its tooltip. */
export function RelativeTime({ time, className }: { time: string; className?: string }): ReactElement {
  const text = useClock((now) => {
    const ahead = Date.parse(time) - now
    if (ahead > 1000) return `in ${formatDuration(ahead)}`
    return ahead > -60_000 ? 'just now' : `${formatDuration(-ahead)} ago`
  })
  return (
    <time dateTime={time} title={formatDateTime(time)} className={className}>
      {text}
    </time>
  )
}
