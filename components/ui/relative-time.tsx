'use client'

import { type ReactElement, useSyncExternalStore } from 'react'
import { formatDateTime, formatDuration } from '@/lib/core/wording/time-words'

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
